import csv
import io
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import update

import webominer
from tests.support.selling import Seller
from webominer.model import UsageError
from webominer.reports.market import Contest, RivalPrice
from webominer.reports.repricing.rules import Distance, Policy, read_rules
from webominer.reports.repricing.suggestions import suggest
from webominer.warehouse import Warehouse
from webominer.warehouse.offers.own_range import OwnOffer
from webominer.warehouse.products.rulings import Doubt, replace_doubts
from webominer.warehouse.runs.audits import Audit, Disagreement, store_audit
from webominer.warehouse.runs.lifecycle import begin_run, finish_run
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.shops import Shop, find_shop

AT = datetime(2025, 3, 1, tzinfo=UTC)
SHOP = Shop(1, "Ours")


def mine(price, currency="EUR", **amounts):
    amounts = {name: amount and Decimal(amount) for name, amount in amounts.items()}
    return OwnOffer(1, 1, "K-1", None, "Kettle", Decimal(price), currency, AT, **amounts)


def rival(price, shop="Ames", **facts):
    facts = {"in_stock": True, "stale": False, "held": False} | facts
    return RivalPrice(shop, Decimal(price), Decimal(price), "EUR", last_seen=AT, url=None, offer_id=2, **facts)


def suggestion(own, *rivals, rules="", shop=SHOP):
    return suggest(Contest(own, rivals), Policy(**read_rules(rules, "rules.toml", str).defaults), shop)


@pytest.mark.parametrize(
    ("own", "theirs", "rules", "price", "words"),
    [
        (mine("50", cost="30"), "45", "", "45.00", "Lower: match Ames at €45.00."),
        (mine("50", cost="30"), "60", "undercut = 0.01", "59.99", "Raise: undercut Ames at €60.00 by €0.01."),
        (mine("50", cost="30"), "45.55", 'undercut = "2%"', "44.63", "by 2%"),
        (mine("50", cost="30"), "20", "", "30.00", "your cost"),
        (mine("50", cost="30"), "20", "min_margin = 30", "42.86", "a margin of 30%"),
        (mine("50", cost="30", map="48"), "45", "", "48.00", "MAP"),
        (mine("50", max_price="55"), "90", "", "55.00", "max_price"),
        (mine("50"), "45", "", "50.00", "the cost is unknown"),
        (mine("50", map="40"), "45", "", "50.00", "the cost is unknown"),
        (mine("50", cost="0"), "45", "", "50.00", "the cost is unknown"),
        (mine("50", min_price="47"), "45", "", "47.00", "min_price"),
        (mine("50", cost="30"), "35", 'max_step = "10%"', "45.00", "a step of 10%"),
        (mine("50", cost="60"), "70", "max_step = 2", "60.00", "your cost"),
        (mine("50", cost="30"), "45.50", "ending = 0.99", "44.99", "ending"),
        (mine("50", cost="30"), "45.50", "ending = [0.49, 0.99]", "45.49", "ending"),
        (mine("150", cost="30"), "134", "ending = 9.90", "129.90", "ending"),
        (mine("50", cost="45.20"), "40", "ending = 0.99", "45.99", "your cost"),
        (mine("50", cost="45.20", max_price="45.50"), "40", "ending = 0.99", "45.20", "your cost"),
        (mine("50"), "45", "ending = 0.99", "50.00", "Keep"),
        (mine("0.60", cost="0.10"), "0.50", "ending = 0.99", "0.50", "Lower"),
        (mine("5000", "JPY", cost="100"), "4555", 'undercut = "1%"\nending = [0.99, 80]', "4480", "ending"),
        (mine("50", map="60", max_price="55"), "45", "", "60.00", "prevails"),
        (mine("50", cost="60"), None, "ending = 0.99", "50.00", "Keep: no rival to follow."),
        (mine("50", map="52"), None, "", "52.00", "MAP"),
        (mine("50", cost="30"), "45", 'follow = "none"', "50.00", "follows no rival"),
    ],
)
def test_a_suggestion_and_its_reason(own, theirs, rules, price, words):
    found = suggestion(own, *([rival(theirs)] if theirs else []), rules=rules)

    assert str(found.suggested_price) == price
    assert words in found.reason


@pytest.mark.parametrize(
    "doubt", [{"in_stock": False}, *({name: True} for name in ("stale", "held", "failing_audit", "doubtful_match"))]
)
def test_a_rival_in_doubt_is_ignored_and_named(doubt):
    found = suggestion(mine("50", cost="10"), rival("20", **doubt), rival("48", "Bolt"))

    assert (found.suggested_price, found.rival) == (48, "Bolt")
    assert "Ignored: Ames (" in found.reason


def test_the_median_counts_each_chosen_rival_once():
    rivals = rival("40"), rival("41"), rival("44", "Bolt"), rival("49", "Cole"), rival("90", "Dunn")

    assert suggestion(mine("50", cost="10"), *rivals, rules='follow = "median"').suggested_price == Decimal("46.50")
    assert suggestion(mine("50", cost="10"), *rivals, rules='follow = "median"\nignore = "Dunn"').suggested_price == 44
    assert suggestion(mine("50", cost="10"), *rivals, rules='rivals = ["Cole", "Dunn"]').suggested_price == 49


def test_margins_are_without_tax_and_unknown_without_its_rate():
    own, rules = mine("120", cost="60"), "min_margin = 25"

    taxed = suggestion(own, rival("70"), rules=rules, shop=Shop(1, "Ours", tax_included=True, tax_rate=Decimal(20)))
    unknown = suggestion(own, rival("70"), rules=rules, shop=Shop(1, "Ours", tax_included=True))

    assert (taxed.suggested_price, taxed.margin, taxed.suggested_margin) == (96, 40.0, 25.0)
    assert (unknown.suggested_price, unknown.margin) == (120, None)


amounts = st.decimals("0.01", "300", places=2)
perhaps = st.none() | amounts
distances = st.none() | st.builds(Distance, st.decimals("0", "60", places=2), st.booleans())
policies = st.builds(
    Policy,
    follow=st.sampled_from(["cheapest", "median", "none"]),
    undercut=distances,
    min_margin=st.none() | st.decimals("0", "90", places=1),
    min_price=perhaps,
    max_price=perhaps,
    max_step=distances,
    ending=st.lists(st.sampled_from(["0.99", "0.49", "0", "9.90", "5"]).map(Decimal), max_size=2).map(tuple),
)


@settings(max_examples=600)
@given(
    st.builds(mine, amounts, cost=perhaps, min_price=perhaps, max_price=perhaps, map=perhaps),
    st.lists(amounts, max_size=3),
    policies,
    st.sampled_from([0, 7, 19]),
)
def test_no_suggestion_breaks_a_floor_or_a_ceiling(own, prices, policy, tax):
    rivals = tuple(rival(price, f"Shop {number}") for number, price in enumerate(sorted(prices)))
    shop = Shop(1, "Ours", tax_included=True, tax_rate=Decimal(tax))

    price = suggest(Contest(own, rivals), policy, shop).suggested_price

    floors = [own.min_price, policy.min_price, own.map]
    if own.cost and (policy.min_margin is not None or (rivals and policy.follow != "none")):
        floors.append(own.cost * (100 + tax) / (100 - (policy.min_margin or Decimal(0))))
    if not (own.cost or own.min_price or policy.min_price):
        floors.append(own.price)
    floor = max(filter(None, floors), default=0)
    ceiling = min(filter(None, (own.max_price, policy.max_price)), default=Decimal("Infinity"))
    assert price > 0
    assert price == round(price, 2)
    assert price >= floor
    assert price <= ceiling or price - floor < Decimal("0.01")  # where the two conflict, the floor holds
    if policy.max_step and floor <= own.price <= ceiling:
        assert abs(price - own.price) <= policy.max_step.at(own.price)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ending = 0.99\nundercut = 2%", "line 2: 'undercut = 2%' is not valid TOML; write each"),
        ("min_margin = 10\n[[rule]]\nsku = 7\nmin_margn = 5", "line 4: there is no key 'min_margn'; write min_margin"),
        ("min_margin = 10\n\n[[rule]]\nsku = 7\nmin_margin = 100", "line 5: min_margin cannot be 100%"),
        ("min_margin = 0.2", 'line 1: min_margin is in percent; write 20, or "0.2%"'),
        ("undercut = -1", "line 1: undercut cannot be -1; write it as 0.01"),
        ("undercut = nan", "line 1: undercut cannot be nan"),
        ("max_step = true", "line 1: max_step cannot be true"),
        ('follow = "mean"', "line 1: follow cannot be 'mean'"),
        ('\nbrand = "Acme"', "line 2: brand chooses the products of a rule; put a line [[rule]] above it"),
        ("[[rule]]\nsku = 1\n[[rule]]\nundercut = 1", "line 3: this rule chooses no products"),
        ("min_price = 9\nmax_price = 5", "line 2: max_price is under min_price"),
        ("\nrule = [{sku = 1}]", "line 2: begin each rule with a line"),
        ("undercut = 1\nundercut = 2", "line 2: 'undercut = 2' is not valid TOML; give each key once"),
    ],
)
def test_a_bad_rule_gets_its_line_and_cure(text, message):
    with pytest.raises(UsageError) as caught:
        read_rules(text, "rules.toml", str)

    assert str(caught.value).startswith(f"rules.toml, {message}")


RULES = """\
undercut = 0.01

[[rule]]
sku = "t-2"
undercut = 5

[[rule]]
brand = "ACME"
Min-Margin = "35%"
undercut = 1

[[rule]]
category = "kitchen"
rivals = "ames"

[[rule]]
brand = "Nobody"
"""


def test_the_most_specific_rule_decides_each_setting_and_flags_outrank_all(seller, run):
    seller.rival("Ames", Kettle=46, Toaster=40, Blender=90)
    seller.rival("Bolt", Toaster=31, Whisk=4)
    seller.rival("Cole", 30, Whisk=3)
    Path("rules.toml").write_text(RULES)

    assert seller.suggested() == {"K-1": "46.00", "T-2": "31.00", "B-3": "90.00", "W-4": "4.00"}
    ruled = {"K-1": "46.16", "T-2": "35.00", "B-3": "89.99", "W-4": "3.99"}
    assert seller.suggested("--rules", "rules.toml") == ruled
    assert seller.suggested("--rules", "rules.toml", "--undercut", "0", "--min-margin", "0")["K-1"] == "46.00"
    assert "No product fits the rule at line 16" in seller("reprice", "--rules", "rules.toml", "--save").err
    assert seller.suggested() == ruled
    with webominer.open_warehouse() as prices:
        assert prices.reprice(brand="Zephyr", shops="Bolt", undercut=0.5).suggestions[0].suggested_price == 3.5

    Path("rules.toml").write_text('ending = 0.99\nrivals = ["Ames", "Amy"]')
    refused = run("reprice", "--rules", "rules.toml", "--save")
    assert (refused.code, refused.out) == (2, "")
    assert "rules.toml, line 2: rivals names 'Amy', which is no rival; choose from Ames, Bolt, Cole." in refused.err
    assert seller.suggested() == ruled


def test_a_doubtful_match_counts_once_it_is_confirmed(seller):
    seller.rival("Ames", Kettle=46)
    with Warehouse.open("webominer.db") as warehouse, warehouse.write() as connection:
        connection.execute(update(offers).where(offers.c.id == 5).values(gtin=None, name="Acme Jug Steel"))
        replace_doubts(connection, [5], [Doubt(5, 1, 0.6)])

    [kettle] = seller.rows("reprice", "kettle 1.7 l")
    assert "Ignored: Ames (doubtful match)" in kettle["reason"]
    with webominer.open_warehouse() as prices:
        prices.settle_match(1, 5, same=True)
    assert seller.suggested()["K-1"] == "46.00"


def test_a_shop_that_fails_its_audit_is_not_followed(seller):
    seller.rival("Ames", Kettle=46)
    wrong = Disagreement("Acme Kettle", "price", "46", "64", "https://ames.example/", "https://ames.example/Kettle")
    with Warehouse.open("webominer.db") as warehouse, warehouse.write() as connection:
        run = begin_run(connection, find_shop(connection, "Ames"), "crawl")
        store_audit(connection, run, "list", Audit(1, 0, disagreements=(wrong,)), ())
        finish_run(connection, run)

    assert "Ignored: Ames (failing its audit)" in seller.rows("reprice", "kettle 1.7 l")[0]["reason"]


def test_a_held_price_moves_nothing_and_position_marks_the_own_ones(seller):
    seller.rival("Ames", 1, Kettle=46, Toaster=33)
    seller.rival("Ames", Kettle=4, Toaster=33)
    seller.load("Ours", "sku,name,price,availability\nT-2,Acme Toaster,3000,\nW-4,Zephyr Whisk,5,OutOfStock")
    seller("shop", "set", "Ours", "--every", "6h")

    reasons = {row["sku"]: row["reason"] for row in seller.rows("reprice")}
    notes = {row["sku"]: row["notes"] for row in csv.DictReader(io.StringIO(seller("position", "-f", "csv").out))}

    assert reasons["K-1"].startswith("Keep: no rival to follow. Ignored: Ames (a newer price is held).")
    assert reasons["T-2"].startswith("Keep: a newer price of yours is held")
    assert notes["T-2"] == "Yours: stale, a newer price is held"
    assert notes["W-4"] == "Yours: out of stock"


SHOPIFY = """\
Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Price,\
Variant Compare At Price,Variant Barcode,Cost per item
pot,Acme Kettle,Colour,Red,Size,1.7 l,K-R,50.00,,4006381333931,30
pot,,,Blue,,1.7 l,K-B,52.00,,,30
toast-2,Acme Toaster,Title,Default Title,,,T-2,30.00,35.00,5012345678900,20
whisk,Zephyr Whisk,Title,Default Title,,,W-4,5.00,,4012345678901,2
"""


def test_import_files_hold_what_each_platform_needs_to_find_a_product(run):
    seller = Seller(run)
    seller.load("Ours", SHOPIFY, 0, "--url", "https://ours.example")
    seller.rival("Ames", Kettle=46, Toaster=33)

    assert seller("reprice", "--own", "Ours", "-f", "shopify").out.splitlines()[1:] == [
        "pot,Acme Kettle,Colour,Red,Size,1.7 l,,,K-R,46.00",
        "pot,Acme Kettle,Colour,Blue,Size,1.7 l,,,K-B,52.00",
        "toast-2,Acme Toaster,Title,Default Title,,,,,T-2,33.00",
    ]
    assert seller("reprice", "-f", "woocommerce").out.splitlines() == [
        "SKU,Regular price,Sale price",
        "K-R,46.00,",
        "T-2,35.00,33.00",
    ]


def test_an_import_file_says_what_it_guessed_or_left_out(seller):
    seller.load("Ours", "name,variant,gtin,price,cost\nEmber Table Grill,Red,9520000000011,70,40")
    seller.rival("Ames", Kettle=46, Grill=60)

    shopify, woocommerce = (seller("reprice", "-f", platform) for platform in ("shopify", "woocommerce"))

    assert [line.split(",")[0] for line in shopify.out.splitlines()] == ["Handle", "acme-kettle-1-7-l"]
    assert "Handles were made from the names of Acme Kettle" in shopify.err
    assert "options are unknown: Ember Table Grill" in shopify.err
    assert "for want of a SKU of their own: Ember Table Grill Red" in woocommerce.err
