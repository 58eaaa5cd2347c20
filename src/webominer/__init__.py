"""Mine list pages without selectors. Only the names in `__all__` are public."""

from importlib import import_module
from typing import Any

from webominer.api.extraction import extract
from webominer.model import Page, Product, RecordSet, WebOMinerError

__all__ = ["Page", "Product", "RecordSet", "WebOMinerError", "extract"]

# Loaded on first use, so that `extract` alone imports no database, HTTP or browser library.
_LAZY = {
    "learn": "learning",
    "Wrapper": "learning",
    "main_content": "content",
    "match_probability": "matching",
    "Site": "crawling",
    "crawl": "crawling",
    "crawl_async": "crawling",
    "open_warehouse": "warehouse",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'webominer' has no attribute {name!r}")
    return getattr(import_module(f"webominer.api.{_LAZY[name]}"), name)
