"""Gradients: their exact values, which replies are legal, and the operations that ask for them."""
