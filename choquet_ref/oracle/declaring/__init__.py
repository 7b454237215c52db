"""The vocabulary in which the catalogue declares an operation."""
