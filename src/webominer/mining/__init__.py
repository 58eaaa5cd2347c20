"""From a document to its tuples: products, record sets, lists, forms, texts, advertisements and singletons."""

from webominer.mining.page import mine

__all__ = ["mine"]
