"""Amounts, dates and links from text, once each."""
