import json
from datetime import UTC, datetime

import pytest

from tests.support.crawling import goods, html_page, item_page, list_page
from tests.support.server import Reply
from webominer.sources.catalogues import download

SIGN = '<script>Shopify.currency = {"active":"USD","rate":"1.0"};</script>'


def slug(name):
    return name.lower().replace(" ", "-")


class Shopify:
    """A shop whose catalogue follows Shopify's paging. `stated` overrules the catalogue's prices."""

    def __init__(self, prices, sizes=("Default Title",)):
        self.prices, self.sizes, self.stated = prices, sizes, {}
        self.deepest, self.refusal, self.robots = 100, None, ""

    def product(self, name):
        price = self.stated.get(name, self.prices[name])
        variants = [{"id": f"{slug(name)}-{size}", "option1": size, "price": price} for size in self.sizes]
        return {"id": slug(name), "title": name, "handle": slug(name), "variants": variants}

    def __call__(self, asked):
        names, path = list(self.prices), asked.path
        if path == "/robots.txt":
            return self.robots
        if path.endswith(".json"):
            size, page = min(int(asked.query.get("limit", 30)), 250), int(asked.query.get("page", 1))
            if page > self.deepest:
                return Reply(status=self.refusal or 400)
            if path == "/collections.json":
                return json.dumps({"collections": [{"handle": "0"}, {"handle": "1"}][: 2 * (page == 1)]})
            names = names if path == "/products.json" else names[int(path.split("/")[2]) :: 2]
            return json.dumps({"products": [self.product(name) for name in names[(page - 1) * size : page * size]]})
        if path == "/":
            return html_page("Welcome", SIGN, ["/collections/all"])
        if path == "/collections/all":
            return list_page(self.prices).replace('"/item/', '"/collections/all/products/')
        name = next((name for name in names if path.endswith(f"/products/{slug(name)}")), None)
        return item_page(name, self.prices[name]) if name else Reply(status=404)


def changes(crawler, run, since):
    rows = json.loads(run("changes", "--since", since.isoformat(), "--format", "json", "--db", crawler.db).out)
    return sorted((row["kind"], row["name"]) for row in rows)


def test_600_variants_are_crawled_from_the_home_page_in_a_few_requests(crawler, serve):
    server = serve(Shopify(goods("lamp", 300), sizes=("S", "M")))

    report = crawler(server.url)

    assert (report.status, report.offers, report.audit.agreed, report.warnings) == ("finished", 600, 5, ())
    assert len(server.log) <= 10


def test_from_pages_to_catalogue_and_back_each_offer_keeps_its_history(crawler, serve, run):
    server = serve(shop := Shopify(goods("lamp", 6)))
    crawler(server.url, catalogue="never")
    assert not any(asked.path.endswith(".json") for asked in server.log)
    since, (first, second, *_) = datetime.now(UTC), shop.prices

    shop.prices[first] = "12.00"
    del shop.prices[second]
    crawler(server.url)
    crawler(server.url, catalogue="never")
    crawler(server.url)

    assert len(crawler.export()) == 6
    assert changes(crawler, run, since) == [("gone", second), ("price_drop", first)]


@pytest.mark.parametrize("fault", ["closed", "forbidden", "cut short", "at odds"])
def test_a_catalogue_that_fails_gives_way_to_the_pages_and_delists_nothing(crawler, serve, monkeypatch, fault):
    monkeypatch.setattr(download, "_SHOPIFY_PAGE_SIZE", 4)
    server = serve(shop := Shopify(goods("lamp", 8)))
    crawler(server.url)
    before = dict(shop.prices)
    shop.prices.popitem()
    match fault:
        case "closed" | "cut short":
            shop.deepest, shop.refusal = int(fault == "cut short"), 403
        case "forbidden":
            shop.robots = "User-agent: *\nDisallow: /products.json"
        case "at odds":
            shop.stated = dict.fromkeys(shop.prices, "11.11")

    report = crawler(server.url)

    assert (report.status, report.offers, report.errors) == ("finished", 7, {})
    assert "The catalogue was not used" in report.warnings[0]
    assert crawler.prices() == before

    del before[shop.prices.popitem()[0]]
    crawler(server.url)
    assert crawler.prices() == before


def test_one_price_that_its_page_contradicts_is_held(crawler, serve):
    server = serve(shop := Shopify(goods("lamp", 5)))
    crawler(server.url)
    before, shop.stated = dict(shop.prices), {next(iter(shop.prices)): "11.11"}

    report = crawler(server.url, audit=5)

    assert (report.audit.checked, report.audit.agreed, report.held) == (5, 4, 1)
    assert crawler.prices() == before


def test_past_shopifys_limit_the_collections_are_read(crawler, serve, monkeypatch):
    monkeypatch.setattr(download, "_SHOPIFY_PAGE_SIZE", 2)
    server = serve(shop := Shopify(goods("lamp", 8)))
    shop.deepest = 3

    report = crawler(server.url, audit=0)

    assert crawler.prices() == shop.prices
    assert "by collection 8 were found" in report.warnings[0]


def test_woocommerce_with_its_variations(crawler, serve):
    def product(id, kind, price, **more):
        prices = {"price": price, "currency_code": "GBP", "currency_minor_unit": 2}
        return {"id": id, "name": f"Lamp {id}", "type": kind, "prices": prices, **more}

    options = [{"id": 3, "attributes": [{"name": "Size", "value": "XL"}]}]
    pages = {
        (None, "1"): [product(1, "simple", "1099")],
        (None, "2"): [product(2, "variable", "500", variations=options)],
        ("variation", "1"): [product(3, "variation", "700", parent=2)],
    }

    def answer(asked):
        if asked.query.get("rest_route") == "/wc/store/v1/products":
            kind = asked.query.get("type")
            headers = dict.fromkeys(("X-WP-Total", "X-WP-TotalPages"), "1" if kind else "2")
            return Reply(json.dumps(pages[kind, asked.query["page"]]), headers=headers)
        return '<link rel="https://api.w.org/" href="/index.php?rest_route=/"><body class="woocommerce-js"><p>Hello'

    url = serve(answer).url.rstrip("/")
    for start in (url, f"{url}/index.php?rest_route=/wc/store/v1/products"):
        assert crawler(start).offers == 2
        assert crawler.prices() == {"Lamp 1": "10.99", "Lamp 2 XL": "7.00"}


def test_any_feed_may_be_named(crawler, serve):
    prices = goods("lamp", 4)

    def feed(_):
        items = (f"<item><title>{name}</title><g:price>{price} USD</g:price></item>" for name, price in prices.items())
        return f"<rss><channel>{''.join(items)}</channel></rss>"

    shop, elsewhere = serve({"/": list_page(goods("desk"))}), serve({"/feed": feed})
    address = f"{elsewhere.url.rstrip('/')}/feed"
    for _ in range(2):
        assert crawler.command(shop.url, "--catalogue", address, "--delay", "0").code == 0
        assert crawler.prices() == prices
        prices.popitem()

    assert shop.log == []
    assert crawler.command(shop.url, "--catalogue", "sometimes").code == 2


def test_load_reads_a_storefronts_address_to_its_end(run, serve):
    shop = Shopify(goods("lamp", 260))
    server = serve(lambda asked: '{"currency": "CAD"}' if asked.path == "/cart.js" else shop(asked))

    assert "260 offers" in run("load", f"{server.url.rstrip('/')}/products.json").err
    assert "CAD" in run("export", "offers").out
