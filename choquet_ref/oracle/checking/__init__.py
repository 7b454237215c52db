"""Checking an implementation, operation by operation."""
