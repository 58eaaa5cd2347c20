"""Comparisons, price history, advice, position, changes and health."""
