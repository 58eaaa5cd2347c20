"""Bytes to a cleaned, flat tree, with zones and content objects. The only package that imports the parser."""

from webominer.document.objects import Objects
from webominer.document.page import Document, parse
from webominer.document.prices import PriceMark
from webominer.document.tree import NONE, Tree

__all__ = ["NONE", "Document", "Objects", "PriceMark", "Tree", "parse"]
