"""Whether a page is a shop's, and not a review's, a forum's or a manual's. `training/shop_page.py` fits the weights."""

import json
import math
import re
from functools import cache
from importlib.resources import files

from webominer.document import Document
from webominer.model import Page
from webominer.values.addresses import address_of
from webominer.vocabulary import shop_signs as signs
from webominer.vocabulary.site_sections import CATALOGUE, EDITORIAL

WEIGHTS = files(__package__) / "shop_page.json"
_MANY_PRODUCTS, _MANY_PRICES = 12, 30
_PARAGRAPH, _LONG_READ = 150, 6000  # characters


def shop_signs(document: Document, page: Page) -> dict[str, float]:
    """Each sign for or against a shop, from 0 to 1."""
    html, tree, address = document.html.lower(), document.tree, address_of(document.base_url)
    links = " ".join(f"{link.text[:40]} {link.url.split('/', 3)[-1]}" for link in document.links()).lower()
    priced = [product for product in page.products if product.price]
    hosts = [address_of(product.url).host for product in priced if product.url]
    prose = sum(length for node in tree.texts if (length := len(tree.value[node])) > _PARAGRAPH)
    return {
        "base": 1,
        "offers a product": bool(priced),
        "many products": _up_to(len(priced), _MANY_PRODUCTS),
        "many prices": _up_to(len(document.prices), _MANY_PRICES),
        "products link to other sites": sum(host != address.host for host in hosts) / max(len(hosts), 1),
        "a cart": bool(re.search(signs.CART, links)),
        "terms of delivery": bool(re.search(signs.SHOP_TERMS, links)),
        "a shop program": bool(re.search(signs.SHOP_PROGRAMS, html)),
        "declares an offer": bool(re.search(signs.OFFER_TYPES, html)),
        "declared a product": "product" in document.meta.get("og:type", ""),
        "declared an article": bool(re.search(signs.ARTICLE_TYPES, html)),
        "has an author": "author" in document.meta or "article:published_time" in document.meta,
        "earns commissions": bool(re.search(signs.AFFILIATE_NOTE, document.flow.string.lower())),
        "a long read": min(prose / _LONG_READ, 1),
        "code listings": bool(tree.find("pre")),
        "addressed as a catalogue": bool({*CATALOGUE, "product", "p", "item"}.intersection(address.words)),
        "addressed as an article": bool(EDITORIAL.intersection(address.words)),
        "addressed as a forum or manual": bool(re.search(signs.DISCUSSION_OR_MANUAL, document.base_url.lower())),
    }


def _up_to(count: int, many: int) -> float:
    return min(math.log1p(count) / math.log1p(many), 1)


def shop_probability(document: Document, page: Page) -> float:
    weights = _weights()
    return 1 / (1 + math.exp(-sum(weights[name] * value for name, value in shop_signs(document, page).items())))


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))
