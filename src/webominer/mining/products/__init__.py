"""Products: finding the regions of cards, and reading each card's fields."""

from webominer.mining.products.cards import Card, Span
from webominer.mining.products.context import Context
from webominer.mining.products.listing import Listing, find_listing
from webominer.mining.products.reading import Reading, read_cards

__all__ = ["Card", "Context", "Listing", "Reading", "Span", "find_listing", "read_cards"]
