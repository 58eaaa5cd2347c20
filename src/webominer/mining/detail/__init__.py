"""Detail pages: the one product that a page is about, its variants and its reviews."""

from webominer.mining.detail.product import Detail, read_detail
from webominer.mining.detail.subject import Subject, find_subject

__all__ = ["Detail", "Subject", "find_subject", "read_detail"]
