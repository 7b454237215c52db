"""A user's function that a stored pickle names, so it stays here."""


def squared_step(previous, value, m):
    return (value - previous) ** 2 * m
