"""What can go wrong with a wrapper."""

from webominer.model import WebOMinerError


class WrapperError(WebOMinerError):
    """A wrapper that cannot be learned, or that neither fits a page nor can be repaired for it."""
