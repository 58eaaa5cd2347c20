"""Small shops written for one test, and a look at what a crawl has stored."""

import json
from collections import Counter

import pytest
from sqlalchemy import select

import webominer
from webominer.warehouse import Warehouse
from webominer.warehouse.schema.base import Moment, metadata

_OF_TIME = ("item_key", "true_until")  # columns that are worked out from a time


def card(name, price, href=None):
    slug = name.lower().replace(" ", "-")
    return (
        f'<li><a href="{href or f"/item/{slug}"}"><img src="/photos/{slug}.png" alt="{name}"><h3>{name}</h3></a>'
        f"<p>${price}</p></li>"
    )


def goods(kind, count=4, first=1):
    """Names with prices, such as `Oak lamp 1`."""
    woods = ("Oak", "Walnut", "Birch", "Cherry", "Maple")
    return {f"{woods[n % 5]} {kind} {n}": f"{10 + 3 * n}.50" for n in range(first, first + count)}


def html_page(title, main="", links=()):
    menu = "".join(f'<li><a href="{href}">{href.strip("/").title()}</a></li>' for href in links)
    return (
        f'<!doctype html><html lang="en"><title>{title}</title><header><nav><ul>{menu}</ul></nav></header>'
        f"<main><h1>{title}</h1>{main}</main>"
    )


def list_page(prices, next_page=None, links=(), title="Goods"):
    pager = f'<nav><a rel="next" href="{next_page}">Next</a></nav>' if next_page else ""
    return html_page(title, f"<ul>{''.join(card(*each) for each in prices.items())}</ul>{pager}", links)


def home_page(*links):
    return html_page("Welcome", "<p>We have made furniture for many years, and deliver it to your door.</p>", links)


def item_page(name, price, **facts):
    offer = {"@type": "Offer", "price": price, "priceCurrency": "USD"}
    data = json.dumps({"@context": "https://schema.org", "@type": "Product", "name": name, "offers": offer, **facts})
    body = f'<p>${price}</p><button>Add to cart</button><script type="application/ld+json">{data}</script>'
    return html_page(name, body)


def steady(shop):
    """The shop, giving the same answer to the same request: its session ids no longer change."""
    answers = {}
    return lambda asked: answers.setdefault(asked.target, shop(asked))


def differing_rows(db, other):
    """The rows, without their times, that only one of two warehouses has."""
    return sorted(_rows(db) ^ _rows(other))


def _rows(db):
    found = set()
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        for name, table in metadata.tables.items():
            columns = [one for one in table.c if not isinstance(one.type, Moment) and one.name not in _OF_TIME]
            found.update(Counter(f"{name} {tuple(row)}" for row in connection.execute(select(*columns))).items())
    return found


class Crawler:
    """Crawls one site with no delay, and reads the warehouse through `export`."""

    def __init__(self, db, run):
        self.db = db
        self._run = run

    def __call__(self, site, **settings):
        (report,) = webominer.crawl(site, db=self.db, **{"delay": 0} | settings).sites
        return report

    def command(self, *args):
        return self._run("crawl", *args, "--db", self.db)

    def export(self, what="offers"):
        return json.loads(self._run("export", what, "--format", "json", "--db", self.db).out)

    def prices(self):
        """Of the offers that are not gone."""
        return {offer["name"]: offer["price"] for offer in self.export() if not offer["gone_at"]}


@pytest.fixture
def crawler(sqlite_db, run):
    return Crawler(sqlite_db, run)
