"""Offers: their identity, descriptions, lists and photos."""
