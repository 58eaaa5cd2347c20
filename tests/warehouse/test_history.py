from dataclasses import replace
from decimal import Decimal

from sqlalchemy import func, select

from tests.support.comparing import sqlite_only
from tests.support.stocking import day, item, stored_history, stored_offers, visit
from webominer.model import Capture, Form, FormField, Link, LinkList, Page
from webominer.warehouse.runs.lifecycle import begin_run
from webominer.warehouse.runs.pages import store_page
from webominer.warehouse.schema.history import sightings, tuples
from webominer.warehouse.shops import ensure_shop

URL = "https://shop.example/all"
LAMP, DESK, SOFA = item("Lamp", 20), item("Desk", 150), item("Sofa", 700)


def test_only_a_changed_price_opens_an_interval(warehouse):
    first = visit(warehouse, day(0), LAMP, DESK)
    visit(warehouse, day(1), LAMP, DESK)
    third = visit(warehouse, day(2), item("Lamp", "17.95"), DESK)

    assert stored_history(warehouse, "Lamp") == [(20, day(0), day(2)), (Decimal("17.95"), day(2), None)]
    assert stored_history(warehouse, "Desk") == [(150, day(0), None)]
    assert (first.pages, first.lists, first.offers, first.new, first.changed) == (1, 1, 2, 2, 0)
    assert (third.new, third.changed, third.gone) == (0, 1, 0)


def test_amounts_come_back_exactly(warehouse):
    amounts = ["0.10", "1.005", "19.99", "99999999999.9999"]
    visit(warehouse, day(0), *(item(f"Item {amount}", amount) for amount in amounts), item("Phone number", 10**14))

    assert [str(offer.price) for offer in stored_offers(warehouse)] == [*amounts, "None"]


@sqlite_only
def test_unknown_never_overwrites_known(warehouse):
    visit(warehouse, day(0), item("Lamp", 20, regular_price=25, availability="InStock", brand="Lumo"))
    visit(warehouse, day(1), item("Lamp", None, currency=None))
    visit(warehouse, day(2), LAMP)

    [lamp] = stored_offers(warehouse)
    assert (lamp.price, lamp.regular_price, lamp.availability, lamp.brand) == (20, 25, "InStock", "Lumo")
    assert stored_history(warehouse, "Lamp") == [(20, day(0), None)]


@sqlite_only
def test_the_regular_price_ends_with_the_sale(warehouse):
    visit(warehouse, day(0), item("Lamp", 20, regular_price=25))
    visit(warehouse, day(1), item("Lamp", 25))

    assert stored_offers(warehouse)[0].regular_price is None


def test_a_card_that_loses_its_sold_out_mark_is_in_stock_but_another_lists_silence_says_nothing(warehouse):
    visit(warehouse, day(0), item("Lamp", 20, availability="OutOfStock"))
    visit(warehouse, day(1), LAMP, path="/sale")
    visit(warehouse, day(2), item("Lamp", None))
    assert stored_offers(warehouse)[0].availability == "OutOfStock"

    visit(warehouse, day(3), LAMP)
    assert stored_offers(warehouse)[0].availability == "InStock"


def test_an_offer_goes_and_returns(warehouse):
    visit(warehouse, day(0), LAMP, DESK)
    assert visit(warehouse, day(1), DESK).gone == 1
    assert stored_offers(warehouse)[0].gone_at == day(1)
    assert visit(warehouse, day(2), DESK).gone == 0
    visit(warehouse, day(3), LAMP, DESK)

    assert stored_offers(warehouse)[0].gone_at is None
    assert stored_history(warehouse, "Lamp") == [(20, day(0), day(1)), (20, day(3), None)]


def test_an_offer_stays_while_one_of_its_lists_may_have_it(warehouse):
    visit(warehouse, day(0), LAMP, DESK)
    visit(warehouse, day(1), LAMP, SOFA, path="/sale")

    assert visit(warehouse, day(2), DESK).gone == 0
    assert visit(warehouse, day(3), SOFA, path="/sale").gone == 1


def test_a_crawl_that_is_cut_short_empty_or_thin_delists_nothing(warehouse):
    stock = [item(f"Chair {number}", 40) for number in range(10)]
    visit(warehouse, day(0), *stock)
    visit(warehouse, day(1), *stock)

    assert visit(warehouse, day(2), *stock[:9], outcome="limited").gone == 0
    assert visit(warehouse, day(3), kind="other").gone == 0
    assert visit(warehouse, day(4), *stock[:3]).gone == 0
    assert visit(warehouse, day(5), *stock[:3]).gone == 7


@sqlite_only
def test_teasers_on_another_kind_of_page_are_not_offers(warehouse):
    visit(warehouse, day(0), LAMP, kind="article")

    assert stored_offers(warehouse) == []


def test_mining_a_capture_again_replaces_its_sightings(warehouse):
    visit(warehouse, day(0), LAMP, item("Add to cart", 1))
    visit(warehouse, day(0), item("Lamp", 21))

    assert [(offer.id, offer.name, offer.price) for offer in stored_offers(warehouse)] == [(1, "Lamp", 21)]
    with warehouse.read() as connection:
        assert connection.scalar(select(func.count()).select_from(sightings)) == 1


def test_menus_and_forms_are_stored_once(warehouse):
    def page(token):
        menu = LinkList("header", None, (Link("Lamps", f"https://shop.example/lamps?PHPSESSID={token}"),))
        return Page(lists=(menu,), forms=(Form("body", URL, "POST", (FormField("csrf", "hidden", value=token),)),))

    with warehouse.write() as connection:
        run = begin_run(connection, ensure_shop(connection, "shop.example"), "load")
        store_page(connection, run, Capture(URL, day(0)), page("first"))
        store_page(connection, run, Capture(URL, day(1)), page("second"))
        assert sorted(connection.scalars(select(tuples.c.type))) == ["form", "list"]


def test_text_that_a_database_cannot_hold_is_mended(warehouse):
    visit(warehouse, day(0), replace(LAMP, name="La\0mp \ud83d", url="https://shop.example/" + "x7" * 5000))

    assert stored_offers(warehouse)[0].name == "Lamp ?"
