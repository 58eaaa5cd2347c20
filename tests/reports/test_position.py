import csv
import json
from datetime import timedelta
from decimal import Decimal

import pytest
from python_calamine import CalamineWorkbook

from tests.support.comparing import loaded, sqlite_only
from tests.support.stocking import day, item
from webominer.reports.basis import tax_factor
from webominer.reports.position import position
from webominer.warehouse.shops import Shop

GTINS = {"Kettle": "4006381333931", "Toaster": "5012345678900", "Blender": "0036000291452", "Whisk": "4012345678901"}


def sells(warehouse, shop, number=9, settings=None, **prices):
    """A price may come with other fields, as `(20, {"currency": "EUR"})`."""
    stock = {name: price if isinstance(price, tuple) else (price, {}) for name, price in prices.items()}
    products = [item(name, price, gtin=GTINS[name], sku=name[0], **more) for name, (price, more) in stock.items()]
    loaded(warehouse, shop, {number: products}, **settings or {})


def report(warehouse, **options):
    with warehouse.read() as connection:
        return position(connection, at=day(10), **options)


@pytest.fixture
def market(warehouse):
    sells(warehouse, "Mine", settings={"own": True}, Kettle=50, Toaster=30, Blender=80, Whisk=5)
    sells(warehouse, "Ames", Kettle=45, Toaster=40, Blender=(60, {"availability": "OutOfStock"}))
    sells(warehouse, "Bolt", number=1, Kettle=40, Toaster=42)
    sells(warehouse, "price", Kettle=50, Blender=82)
    return warehouse


def test_each_own_product_stands_against_the_cheapest_rival_in_stock(market):
    found = report(market)

    assert found.competitors == ("Ames", "Bolt", "price")
    assert [(p.name, p.standing, p.cheapest_rival, p.gap, p.gap_percent, p.rank) for p in found.products] == [
        ("Kettle", "undercut", "Bolt", 10, 25.0, 3),
        ("Toaster", "needlessly cheap", "Ames", -10, -25.0, 1),
        ("Blender", "cheapest", "price", -2, -2.4, 1),
        ("Whisk", "no rival", None, None, None, None),
    ]


@sqlite_only
def test_an_old_price_is_marked_or_left_out(market):
    assert [rival.stale for rival in report(market).products[0].rivals] == [True, False, False]
    assert report(market, max_age=timedelta(days=3)).products[0].cheapest_rival == "Ames"


@pytest.mark.parametrize(
    ("rival", "own", "price"),
    [
        ((False, 20), (True, 20), "120"),
        ((True, 25), (False, None), "80"),
        ((False, None), (True, 19), "119"),
        ((True, 25), (True, 20), "96"),
        ((True, None), (True, None), "100"),
        ((False, 7), (False, 19), "100"),
        ((False, None), (True, None), None),
        ((None, 20), (True, 20), None),
    ],
)
def test_a_rivals_100_on_the_own_tax_basis(rival, own, price):
    shops = (Shop(0, "", tax_included=included, tax_rate=rate and Decimal(rate)) for included, rate in (rival, own))
    factor = tax_factor(*shops)

    assert (factor and 100 * factor) == (price and Decimal(price))


@sqlite_only
def test_tax_settings_change_who_is_cheapest(run, db, market):
    run("shop", "set", "mine", "--tax-included", "--db", db)
    run("shop", "set", "bolt", "--tax-excluded", "--tax-rate", "19", "--db", db)

    found = report(market)

    assert [rival.price for rival in found.products[0].rivals] == [45, Decimal("47.60"), 50]
    assert "Bolt are shown with tax" in found.remarks[0]
    assert "Ames, price are incomplete" in found.remarks[1]
    assert "in percent" in run("shop", "set", "bolt", "--tax-rate", "0.19", "--db", db).err


@sqlite_only
def test_other_currencies_are_converted_or_do_not_count(warehouse):
    sells(warehouse, "Mine", settings={"own": True}, Kettle=50)
    sells(warehouse, "Berlin", Kettle=(49, {"currency": "EUR"}))
    sells(warehouse, "Kuwait", Kettle=(15, {"currency": "KWD"}))

    [kettle] = report(warehouse).products

    assert (kettle.cheapest_rival, kettle.rank) == ("Berlin", 1)
    assert 50 < kettle.rival_price < 56
    assert kettle.rivals[1].price is None


@sqlite_only
def test_the_report_in_each_format(run, db, market):
    kettle, _, blender, _ = csv.DictReader(run("position", "--db", db, "-f", "csv").out.splitlines())
    assert (kettle["sku"], kettle["price"], kettle["Ames"], kettle["price (shop)"]) == ("K", "50.00", "45.00", "50.00")
    assert kettle["Bolt seen"] == day(1).isoformat()
    assert "Ames: out of stock" in blender["notes"]

    [toaster] = json.loads(run("position", "toaster", "--shop", "Bolt", "--db", db, "-f", "json").out)
    assert (toaster["gap"], len(toaster["rivals"])) == ("-12.00", 1)
    assert "needlessly cheap" in run("position", "--db", db).out

    run("position", "--db", db, "-o", "morning.xlsx")
    with CalamineWorkbook.from_path("morning.xlsx") as workbook:
        header, first, *_ = workbook.get_sheet_by_index(0).to_python()
    assert dict(zip(header, first, strict=True))["gap"] == 10


@sqlite_only
def test_one_shop_is_marked_as_own_and_remembered(run, db, warehouse):
    sells(warehouse, "Mine", Kettle=50)
    sells(warehouse, "Ames", Kettle=45)

    assert "--own SHOP" in run("position", "--db", db).err
    assert "Ames: 1 needlessly cheap" in run("position", "--own", "ames", "--db", db).err
    run("position", "--own", "mine", "--db", db)
    assert "Mine: 1 undercut" in run("position", "--db", db).err
