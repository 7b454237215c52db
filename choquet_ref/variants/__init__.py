"""Integrals, t-norms and methods as values, their names, and users' own functions."""
