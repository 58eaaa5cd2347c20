import json
from datetime import timedelta
from pathlib import Path

import pytest

from webominer.model.times import now

HEADER = "date,shop,name,price,currency,availability\n"
PRICES = """North,Brass Desk Lamp,30,USD,
North,Oak Stool,22,USD,
North,Garden Hose,10,USD,out of stock
South,Brass Desk Lamp,27,USD,
South,Oak Stool,24,USD,
South,Paper Floor Lamp,60,USD,
West,Wool Rug,80,USD,
"""


@pytest.fixture
def ask(run, sqlite_db):
    def ask(*arguments):
        return run(*arguments, "--db", sqlite_db)

    def load(rows, days_ago=0):
        day = (now() - timedelta(days=days_ago)).isoformat()
        Path("prices.csv").write_text(HEADER + "".join(f"{day},{row}\n" for row in rows.splitlines()))
        return ask("load", "prices.csv")

    ask.load, ask.json = load, lambda *arguments: json.loads(ask(*arguments, "-f", "json").out)
    load(PRICES, days_ago=3)
    ask("shop", "set", "North", "--shipping", "5", "--free-shipping-from", "50")
    ask("shop", "set", "South", "--shipping", "4")
    return ask


def orders(basket):
    return {
        order["shop"]: (
            order["shipping"] and float(order["shipping"]),
            {o["name"]: o["quantity"] for o in order["offers"]},
        )
        for order in basket["shops"]
    }


def test_free_delivery_outweighs_the_cheapest_offers(ask):
    basket = ask.json("basket", "desk lamp", "stool")

    assert (basket["total"], basket["currency"], basket["missing"]) == ("52.00", "USD", [])
    assert orders(basket) == {"North": (0, {"Brass Desk Lamp": 1, "Oak Stool": 1})}


def test_the_plan_stands_beside_the_best_single_shop(ask):
    basket = ask.json("basket", "3x stool", "floor lamp")

    assert orders(basket) == {"North": (0, {"Oak Stool": 3}), "South": (4, {"Paper Floor Lamp": 1})}
    assert (basket["total"], basket["single_shop"]["total"]) == ("130.00", "136.00")
    assert ask.json("basket", "3x stool", "floor lamp", "--max-shops", "1")["total"] == "136.00"
    assert "The best single shop is South: $136.00, $6.00 more." in ask("basket", "3x stool", "floor lamp").out


def test_what_cannot_be_bought_or_known_is_said(ask):
    result = ask("basket", "hose", "rug", "trampoline", "-f", "json")

    basket = json.loads(result.out)
    assert (basket["missing"], orders(basket)) == (["Garden Hose", "trampoline"], {"West": (None, {"Wool Rug": 1})})
    assert "Garden Hose is missing: it is sold out." in result.err
    assert "Delivery from West is unknown" in result.err


def test_nobody_buys_from_their_own_shop(ask):
    ask("position", "--own", "North")

    assert list(orders(ask.json("basket", "desk lamp", "stool"))) == ["South"]


def test_words_that_fit_several_products_list_them(ask):
    result = ask("basket", "lamp")

    assert result.code == 2
    assert "Brass Desk Lamp" in result.err and "Paper Floor Lamp" in result.err


def test_a_count_in_a_products_own_name_is_no_quantity(ask):
    ask.load("South,6 x Cola Can,5,USD,")

    assert orders(ask.json("basket", "6 x Cola Can")) == {"South": (4, {"6 x Cola Can": 1})}


@pytest.mark.parametrize(
    "content",
    [
        "# for the hall\n- 3 x stool\n\nfloor lamp\n",
        "Shopping\r\n\r\nQty;Item\r\n3,0;stool\r\n;\r\n;floor lamp\r\n",
        "item,quantity\nstool,2\nfloor lamp,1\noak stool,1\n",
    ],
)
def test_items_come_from_a_file(ask, content):
    Path("items.csv").write_text(content)

    assert ask.json("basket", "--from", "items.csv")["total"] == "130.00"


def test_a_bad_quantity_names_its_line(ask):
    Path("items.csv").write_text("item,quantity\nstool,1.5\n")

    assert "line 2: '1.5' is no quantity" in ask("basket", "--from", "items.csv").err


def test_a_list_is_kept_changed_and_follows_a_merge(ask):
    ask("list", "add", "Hall", "stool", "desk lamp", "floor lamp")
    ask("list", "add", "hall", "3x stool")
    ask("list", "remove", "HALL", "desk")
    assert ask.json("basket", "--list", "hall")["total"] == "130.00"

    ask("merge", "stool", "floor lamp")
    assert [item["quantity"] for item in ask.json("list", "show", "hall")] == [4]

    ask("list", "remove", "hall")
    assert ask("basket", "--list", "hall").code == 2


def test_a_watched_basket_alerts_once_each_time_it_comes_within_its_target(ask):
    ask("list", "add", "hall", "desk lamp", "floor lamp")
    ask("list", "watch", "hall", "--below", "85")

    def alerts(price, stock, days_ago):
        return ask.load(f"South,Paper Floor Lamp,{price},USD,{stock}", days_ago).err.count("Alert: hall")

    steps = [(59, "in stock"), (59, "out of stock"), (54, "in stock"), (53, "in stock"), (60, "in stock"), (50, "")]
    assert [alerts(*step, 2 - turn / 10) for turn, step in enumerate(steps)] == [0, 0, 1, 0, 0, 1]
