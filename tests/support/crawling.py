"""Small shops written for one test, and a look at what a crawl has stored."""

import json

import pytest

import webominer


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
