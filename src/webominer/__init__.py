"""Mine list pages without selectors. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from webominer.api.extraction import extract
from webominer.model import Page, Product, RecordSet, WebOMinerError

__all__ = [
    "Page",
    "Product",
    "RecordSet",
    "Site",
    "WebOMinerError",
    "Wrapper",
    "crawl",
    "crawl_async",
    "extract",
    "learn",
    "main_content",
    "match_probability",
    "open_warehouse",
]

# Loaded on first use, so that `extract` alone imports no database, HTTP or browser library.
_LAZY = {
    "Site": "crawling",
    "Wrapper": "learning",
    "crawl": "crawling",
    "crawl_async": "crawling",
    "learn": "learning",
    "main_content": "content",
    "match_probability": "matching",
    "open_warehouse": "warehouse",
}

if TYPE_CHECKING:
    from webominer.api.content import main_content
    from webominer.api.crawling import crawl, crawl_async
    from webominer.api.learning import Wrapper, learn
    from webominer.api.matching import match_probability
    from webominer.api.warehouse import open_warehouse
    from webominer.crawler import Site
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'webominer' has no attribute {name!r}")
        return getattr(import_module(f"webominer.api.{_LAZY[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_LAZY]
