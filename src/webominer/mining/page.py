"""Mining a whole page."""

from webominer.document import Document
from webominer.mining.money import page_money_format
from webominer.mining.products import Context, find_listing
from webominer.mining.records import record_sets
from webominer.model import Page


def mine(document: Document, *, language: str | None = None, currency: str | None = None) -> Page:
    """`language` and `currency` are what the user knows of the site, and outrank what the page suggests."""
    money = page_money_format(document, language, currency)
    listing = find_listing(Context(document, money))
    return Page(
        kind="product_list" if listing.main else "other",
        products=tuple(r.product for r in listing.main),
        related_products=tuple(r.product for r in listing.related),
        url=document.url,
        title=document.title,
        language=language or document.language,
        record_sets=record_sets(document, money),
    )
