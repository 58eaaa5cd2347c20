import csv
import json
from pathlib import Path

import pytest

from tests.support.server import Reply
from webominer.sources.price_tables import spool
from webominer.warehouse.offers import price_tables

SHOP = ("--shop", "Mine", "--currency", "EUR")


def feed(*items):
    rows = "".join(
        f"<item><g:id>{id}</g:id><title>Lamp {id}</title><g:price>{p} EUR</g:price></item>" for id, p in items
    )
    return f"<rss><channel>{rows}</channel></rss>"


@pytest.fixture
def load(run, db):
    def load(content, *options, name="prices.csv"):
        Path(name).write_text(content)
        return run("load", name, *SHOP, *options, "--db", db)

    load.offers = lambda *fields: [
        tuple(row[field] for field in fields)
        for row in csv.DictReader(run("export", "offers", "--db", db).out.splitlines())
    ]
    return load


def test_replace_marks_as_gone_what_the_file_lacks(load):
    load(feed((1, 5), (2, 6), (3, 7)), "--at", "2025-03-01")
    load(feed((1, 5), (2, 6)), "--at", "2025-03-02")
    assert load.offers("gone_at") == [("",)] * 3

    assert "stored already, 1 gone" in load(feed((1, 5), (2, 6)), "--at", "2025-03-02", "--replace").err
    load(feed((1, 5)), "--at", "2025-03-02", "--replace")
    assert [gone[:10] for (gone,) in load.offers("gone_at")] == ["", "2025-03-02", "2025-03-02"]

    load(feed((3, 7)), "--at", "2025-03-03")
    assert [gone[:10] for (gone,) in load.offers("gone_at")] == ["", "2025-03-02", ""]


def test_a_bad_item_is_named_and_then_nothing_is_gone(load):
    load(feed((1, 5), (2, 6), (3, 7), (4, 8)), "--at", "2025-03-01")

    result = load(feed((1, 4), (2, "ask"), (3, 7)), "--replace", name="feed.html")

    assert result.code == 3
    assert "item 2: 'ask EUR' is not a price" in result.err
    assert load.offers("price", "gone_at") == [("4.00", ""), ("6.00", ""), ("7.00", ""), ("8.00", "")]


def test_cost_and_limits_follow_the_latest_list(load):
    limits = ("cost", "min_price", "max_price", "map")
    header = "SKU,Name,Price,Cost price,Min price,Max price,MAP\n"
    load(header + "L1,Lamp,20,8,15,30,18", "--at", "2025-03-02")
    load(header + "L1,Lamp,20,1,1,1,1", "--at", "2025-03-01")
    load("sku,name,price\nL1,Lamp,21", "--at", "2025-03-03")
    assert load.offers(*limits) == [("8.00", "15.00", "30.00", "18.00")]

    load(header.replace("Cost price", "EKP") + "L1,Lamp,20,9,15,30,", "--column", "cost=ekp")
    assert load.offers(*limits) == [("9.00", "15.00", "30.00", "")]


@pytest.mark.parametrize("column", ["brand", "mpn", "sku"])
@pytest.mark.parametrize("link", ["", "https://mine.example/lamps"])
def test_rows_of_one_name_are_told_apart_however_they_are_batched(load, monkeypatch, column, link):
    monkeypatch.setattr(price_tables, "_BATCH", 1)
    monkeypatch.setattr(spool, "_IN_MEMORY", 2)
    header = f"name,url,{column},price\n"
    load(header + "".join(f"Lamp,{link},{code},5\n" for code in "ABC"), "--at", "2025-03-01")
    load(header + f"Lamp,{link},C,7\nLamp,{link},A,6\nLamp,{link},B,5", "--at", "2025-03-02")

    assert load.offers(column, "price") == [("A", "6.00"), ("B", "5.00"), ("C", "7.00")]


def test_a_feed_from_an_address(run, serve):
    server = serve({"/feed": Reply(status=302, headers={"Location": "/2"}), "/2": feed((1, 5)), "/page": "<html><p>Hi"})

    assert "1 offer" in run("load", f"{server.url}/feed".replace("//feed", "/feed")).err
    assert json.loads(run("export", "offers", "--format", "json").out)[0]["shop"].startswith("127.0.0.1")
    for path, complaint in (("page", "is a web page"), ("missing", "404")):
        result = run("load", f"{server.url.rstrip('/')}/{path}")
        assert (result.code, complaint in result.err) == (1, True)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--column", "price"], "price=PRICE_VAT"),
        (["--column", "prize=x"], "no field"),
        (["--at", "2062-01-01"], "future"),
    ],
)
def test_a_mistaken_option(run, options, complaint):
    result = run("load", "prices.csv", *options)

    assert (result.code, complaint in result.err) == (2, True)
