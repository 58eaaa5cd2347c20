"""The rows of a price table or catalogue, read without a warehouse."""

from types import SimpleNamespace

from webominer.sources.readers import read_catalogue
from webominer.sources.source import Source


def read_rows(path, at, **hints):
    """Each row has `at`, `shop`, `product`, `category` and `pricing`."""
    return [
        SimpleNamespace(
            at=prices.capture.at,
            shop=prices.shop,
            product=entry.product,
            category=entry.category,
            pricing=entry.pricing,
        )
        for table in read_catalogue(Source(path, at, **hints))
        for prices in table.lists
        for entry in prices.entries
    ]
