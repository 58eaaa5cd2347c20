import json
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.comparing import crawled, daily, found, loaded, sqlite_only
from tests.support.stocking import day, item
from webominer.reports.history import product_history
from webominer.reports.spans import Gap, Span, Statistics, lowest


def history(warehouse, **options):
    with warehouse.read() as connection:
        return product_history(connection, 1, **options)


@sqlite_only
def test_statistics_are_weighted_by_time_and_not_by_the_number_of_changes(warehouse):
    loaded(warehouse, "a", daily("Kettle", [31, 32, 33, 34, *[40] * 10, 45]))
    assert history(warehouse).statistics == Statistics(low=31, median=40, high=45, days=15)
    assert history(warehouse, since=day(10)).statistics == Statistics(low=40, median=40, high=45, days=5)


@pytest.mark.parametrize("later_price", [30, 35])
def test_a_gap_is_shown_and_weighs_nothing(warehouse, later_price):
    loaded(warehouse, "a", daily("Kettle", [*[30] * 5, *[None] * 40, later_price, *[35] * 9]))
    result = history(warehouse)
    assert result.gaps == (Gap(day(5), day(45)),)
    assert (result.statistics.median, result.statistics.days) == (35, 15)


def test_a_monthly_price_list_has_no_gaps(warehouse):
    loaded(warehouse, "a", {30 * month: [item("Kettle", 30 + month // 2)] for month in range(5)})
    assert (history(warehouse).gaps, history(warehouse).statistics.days) == ((), 150)


def test_a_sold_out_price_is_no_low_and_a_gone_product_keeps_its_history(warehouse, db, run):
    for number in range(3):
        crawled(warehouse, number, "a", item("Kettle", 30))
        crawled(warehouse, number, "b", item("Kettle", 20, availability="OutOfStock"))
    assert history(warehouse).statistics.low == 30
    for shop in "ab":
        crawled(warehouse, 3, shop, item("Toaster", 40))
    shown = run("history", "kettle", "--db", db).out
    assert "a (gone)" in shown
    assert "no shop has it in stock" in shown


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 8), st.integers(1, 5)), min_size=1, max_size=8))
def test_the_lowest_line_is_the_lowest_price_of_each_day(triples):
    spans = [Span(day(start), day(start + length), Decimal(price)) for start, length, price in triples]
    line = lowest(spans)
    for moment in map(day, range(30)):
        asked = sorted(span.price for span in spans if span.start <= moment < span.end)
        assert [span.price for span in line if span.start <= moment < span.end] == asked[:1]


WITH_SALES = [*[100] * 25, *[80] * 5] * 3


@pytest.mark.parametrize(
    ("prices", "verdict", "reason"),
    [
        (WITH_SALES, "buy", "20% below its usual $100.00"),
        ([*WITH_SALES, 100], "wait", "on sale 3 times, about every 30 days, for 5 days at 20% off"),
        ([100] * 60, "buy", "has not been cheaper"),
        ([*[100] * 9, 70], "unknown", "observed for 10 days"),
        ([100, *[None] * 90, 70], "unknown", "observed for 2 days"),
    ],
)
@sqlite_only
def test_advice(warehouse, prices, verdict, reason):
    loaded(warehouse, "a", daily("Kettle", prices, rating=3.1, review_count=12))
    advice = history(warehouse).advice
    assert (advice.verdict, advice.shop, advice.price) == (verdict, "a", prices[-1])
    assert reason in " ".join(advice.reasons)
    assert "Buyers rate it only 3.1 of 5 in 12 reviews." in advice.reasons


@pytest.mark.parametrize(
    ("before", "doubtful"),
    [([85] * 40, True), ([*[100] * 10, *[85] * 35], True), ([*[100] * 20, *[85] * 20], False), ([85] * 5, False)],
)
@sqlite_only
def test_a_sale_is_flagged_when_its_regular_price_was_not_charged_in_30_days(warehouse, before, doubtful):
    loaded(warehouse, "a", daily("Kettle", before) | {len(before): [item("Kettle", 80, regular_price=100)]})
    (product,) = found(warehouse)
    assert product.offers[0].doubtful_sale is doubtful
    assert any("has not charged the regular price of $100.00" in text for text in product.advice.warnings) is doubtful


@sqlite_only
def test_the_command_draws_in_the_terminal_and_as_svg(warehouse, db, run, tmp_path):
    name = "Kettle <script>&\x01"
    loaded(warehouse, "a", daily(name, [*[30] * 20, *[None] * 20, *[25] * 10, *[35] * 14]))
    loaded(warehouse, "b", daily(name, [30] * 3, currency="EUR"))
    shown = run("history", "kettle", "--currency", "USD", "--db", db).out
    assert f"$30.00 ┤{'─' * 20}{'░' * 20}" in shown
    assert "low $25.00, median $30.00, high $35.00" in shown
    assert "2025-03-21 to 2025-04-10" in shown
    assert run("history", 1, "-o", "chart.svg", "--currency", "USD", "--db", db).code == 0
    texts = [node.text for node in ElementTree.parse(tmp_path / "chart.svg").iterfind("{*}text")]
    assert {"Kettle <script>& ", "a", "b (converted at ECB rates)"} <= set(texts)
    assert len(json.loads(run("history", 1, "-f", "json", "--db", db).out)["gaps"]) == 1
    assert len(run("history", 1, "-f", "csv", "--db", db).out.splitlines()) == 5
    assert run("history", 1, "-o", "empty.svg", "--since", "today", "--db", db).code == 1
    assert not (tmp_path / "empty.svg").exists()
