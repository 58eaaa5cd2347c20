"""Grouping offers into products, comparing their prices, advice, reports and alerts."""
