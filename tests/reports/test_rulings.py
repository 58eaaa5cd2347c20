"""People's rulings on matches and held prices: what is stored, what conflicts, and what an undo brings back."""

import json
import random
from itertools import combinations
from pathlib import Path

import pytest

from tests.support.comparing import crawled, groups, sqlite_only
from tests.support.stocking import item, stored_offers
from webominer import WebOMinerError
from webominer.api.alerts import list_watches
from webominer.api.warehouse import PriceWarehouse

GTIN, OTHER_GTIN = "4006381333931", "4006381333948"
JUG = "Brita Marella Water Filter Jug"


@pytest.fixture
def prices(warehouse):
    return PriceWarehouse(warehouse)


def stock(warehouse, *names):
    """One offer at each of the shops a, b, c…, so that their ids are 1, 2, 3…"""
    for shop, name in zip("abcdef", names, strict=False):
        crawled(warehouse, 0, shop, item(name, 30) if isinstance(name, str) else name)


def said(prices):
    return [(pair.offer_id, pair.other_id, pair.same) for pair in prices.match_rulings()]


def test_only_what_was_said_is_stored_and_all_of_it_holds(warehouse, prices):
    stock(warehouse, JUG, JUG, JUG)
    prices.settle_match(1, 2, same=True)
    prices.settle_match(2, 3, same=False)
    prices.settle_match(3, 2, same=False)
    assert said(prices) == [(1, 2, True), (2, 3, False)]
    assert groups(warehouse) == [["a", "b"], ["c"]]


@sqlite_only
@pytest.mark.parametrize("pair", [(2, 3), (3, 2)])
def test_different_parts_the_worse_match_whichever_is_named_first(warehouse, prices, pair):
    stock(warehouse, "Ticket to Ride", "Ticket to Ride Europe", "Ticket to Ride")
    prices.settle_match(*pair, same=False)
    assert groups(warehouse) == [["a", "c"], ["b"]]


@sqlite_only
def test_same_does_not_drag_along_an_offer_with_another_gtin(warehouse, prices):
    stock(warehouse, item(JUG, 20, gtin=GTIN), item(JUG, 21, gtin=OTHER_GTIN), JUG)
    ruling = prices.settle_match(3, 2, same=True)
    assert groups(warehouse) == [["a"], ["b", "c"]]
    prices.undo_match(ruling)
    assert groups(warehouse) == [["a", "c"], ["b"]]


@sqlite_only
def test_same_against_a_rule_brings_the_fellows_along(warehouse, prices):
    stock(warehouse, "Acme Kettle 1.7 l", "Acme Kettle 1.7 l", "Acme Kettle 1.5 l", "Acme Kettle 1.5 l")
    prices.settle_match(1, 3, same=True)
    assert groups(warehouse) == [["a", "b", "c", "d"]]


@sqlite_only
def test_a_contradiction_is_refused_and_names_the_rulings(warehouse, prices):
    stock(warehouse, "Kettle", "Wasserkocher", "Bouilloire")
    prices.settle_match(1, 2, same=True)
    prices.settle_match(2, 3, same=False)
    with pytest.raises(WebOMinerError, match=r"is not 'Bouilloire' \(offer 3\) \(ruling 2\).*\(ruling 1\)"):
        prices.settle_match(1, 3, same=True)
    with pytest.raises(WebOMinerError, match="ruling 2"):
        prices.merge("kettle", "bouilloire")
    assert said(prices) == [(1, 2, True), (2, 3, False)]


def test_an_undone_merge_gives_back_the_products_and_their_watches(run, db, warehouse, prices):
    stock(warehouse, "Kettle", "Wasserkocher", "Kettle", "Wasserkocher")
    prices.watch(1, new_low=True)
    prices.watch(2, new_low=True)
    assert prices.merge(2, 1) == 2
    [ruling] = {row["ruling_id"] for row in json.loads(run("matches", "--decided", "-f", "json", "--db", db).out)}

    assert run("matches", "undo", ruling, "--db", db).code == 0

    assert [offer.product_id for offer in stored_offers(warehouse)] == [1, 2, 1, 2]
    assert [(watch.product_id, watch.product) for watch in list_watches(warehouse)] == [
        (1, "Kettle"),
        (2, "Wasserkocher"),
    ]
    assert "no ruling" in run("matches", "undo", ruling, "--db", db).err


@pytest.mark.parametrize("rivals", ["", "b"])
def test_a_merge_that_joined_two_histories_is_listed_and_undone(run, db, warehouse, prices, rivals):
    for shop in f"a{rivals}":
        crawled(warehouse, 0, shop, item("Kettle", 30), item("Oak desk", 90))
    crawled(warehouse, 1, "a", item("Wasserkocher", 45), item("Oak desk", 90))
    before = [(offer.id, offer.name, offer.product_id) for offer in stored_offers(warehouse)]
    prices.merge("kettle", "wasserkocher")
    assert len(stored_offers(warehouse)) == len(before) - 1
    assert (prices.match_rulings()[-1].name, prices.match_rulings()[-1].other_name) == ("Kettle", "Wasserkocher")
    run("matches", "--decided", "-o", "decided.csv", "--db", db)
    assert run("matches", "apply", "decided.csv", "--db", db).code == 0

    prices.undo_match(prices.match_rulings()[0].ruling_id)

    assert prices.match_rulings() == []
    assert [(offer.id, offer.name, offer.product_id) for offer in stored_offers(warehouse)] == before


@sqlite_only
def test_an_undone_answer_is_in_doubt_again(warehouse, prices):
    stock(warehouse, "Ticket to Ride", "Ticket to Ride Europe")
    before = prices.doubtful_matches()
    ruling = prices.settle_match(1, 2, same=False)
    assert prices.doubtful_matches() == []
    prices.undo_match(ruling)
    assert prices.doubtful_matches() == before != []


@sqlite_only
def test_an_offer_that_was_ruled_apart_still_finds_its_own_product(warehouse, prices):
    stock(warehouse, JUG, JUG, item("Wasserfilter", 30, gtin=GTIN))
    prices.settle_match(1, 2, same=False)
    crawled(warehouse, 1, "b", item(JUG, 30, gtin=GTIN))
    assert groups(warehouse) == [["a"], ["b", "c"]]


@sqlite_only
@pytest.mark.parametrize("seed", range(3))
def test_every_ruling_holds_through_any_sequence_and_undoing_all_restores_the_matches(warehouse, prices, seed):
    stock(warehouse, JUG, JUG, JUG, "Oak desk", "Oak desk", "Wool rug")
    chance, pairs = random.Random(seed), list(combinations(range(1, 7), 2))
    for _ in range(25):
        rulings = prices.match_rulings()
        try:
            if rulings and chance.random() < 0.3:
                prices.undo_match(chance.choice(rulings).ruling_id)
            else:
                prices.settle_match(*chance.choice(pairs), same=chance.random() < 0.5)
        except WebOMinerError:
            assert prices.match_rulings() == rulings
        assert all(pair.joined == pair.same for pair in prices.match_rulings())
    for pair in prices.match_rulings():
        prices.undo_match(pair.ruling_id)
    assert groups(warehouse) == [["a", "b", "c"], ["d", "e"], ["f"]]


def apply(run, db, rows):
    Path("sheet.csv").write_text("same,offer_id,other_id,probability\n" + "\n".join(rows))
    return run("matches", "apply", "sheet.csv", "--db", db)


@sqlite_only
def test_a_sheet_may_reverse_an_answer_but_not_from_an_old_list_of_doubts(run, db, warehouse):
    stock(warehouse, "Kettle", "Wasserkocher", "Bouilloire")
    assert "line 4 says no" in apply(run, db, ["yes,1,2,", "yes,2,3,", "no,1,3,"]).err
    apply(run, db, ["yes,1,2,"])
    assert "ruling 1" in apply(run, db, ["no,1,2,0.45"]).err
    assert groups(warehouse) == [["a", "b"], ["c"]]
    assert apply(run, db, ["no,2,1,"]).code == 0
    assert groups(warehouse) == [["a"], ["b"], ["c"]]


def test_a_ruling_on_a_price_is_listed_and_undone(run, db, warehouse, prices):
    for number, price in enumerate((200, 2)):
        crawled(warehouse, number, "a", item("Lamp", price))
    [held] = prices.held_prices()
    prices.settle_price(held.id, accept=True)
    [listed] = json.loads(run("quarantine", "--decided", "-f", "json", "--db", db).out)
    assert (listed["id"], listed["ruling"]) == (held.id, "accepted")

    assert run("quarantine", "undo", held.id, "--db", db).code == 0

    assert (prices.held_prices(), prices.price_rulings(), stored_offers(warehouse)[0].price) == ([held], [], 200)


def test_a_stale_tab_overturns_nothing(dashboard):
    stock(dashboard.warehouse, "Kettle", "Wasserkocher")
    crawled(dashboard.warehouse, 1, "a", item("Kettle", 3000))
    [held] = dashboard.api("/held-prices")["items"]

    def status(method, path, **body):
        return dashboard.ask(method, f"/api/v1{path}", body or None).status

    answers = (True, True, False)
    assert [status("POST", "/doubtful-matches/settle", offer_id=1, other_id=2, same=a) for a in answers] == [
        204,
        204,
        409,
    ]
    assert [status("POST", "/held-prices/settle", id=held["id"], accept=a) for a in answers] == [204, 204, 409]
    assert status("DELETE", f"/price-rulings/{held['id']}?ruling=rejected") == 404
    assert dashboard.ask("GET", "/rulings").text.count(">Undo<") == 2

    [pair] = dashboard.api("/match-rulings")["items"]
    assert [status("DELETE", f"/match-rulings/{pair['ruling_id']}") for _ in range(2)] == [204, 404]
    assert groups(dashboard.warehouse) == [["a"], ["b"]]
