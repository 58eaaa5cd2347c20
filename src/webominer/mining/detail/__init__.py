"""Item pages: whether a page is one, and its item with its variants and reviews."""

from webominer.mining.detail.kind import kind_evidence
from webominer.mining.detail.product import Detail, read_detail
from webominer.mining.detail.subject import find_subject
from webominer.mining.detail.weights import KIND

__all__ = ["KIND", "Detail", "find_subject", "kind_evidence", "read_detail"]
