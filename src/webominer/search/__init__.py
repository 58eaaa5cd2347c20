"""Queries, grouping offers into products, and people's rulings on matches."""
