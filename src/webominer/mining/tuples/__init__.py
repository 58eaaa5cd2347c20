"""The tuples other than products: navigation lists, forms, texts, advertisements, singletons and media."""

from webominer.mining.tuples.sorting import Tuples, find_tuples

__all__ = ["Tuples", "find_tuples"]
