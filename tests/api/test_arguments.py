from datetime import date, datetime, timedelta, timezone
from pathlib import Path

import pytest

import webominer

READERS = [webominer.extract, webominer.learn, webominer.main_content]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("place", ["https://shop.example/monitors", "saved pages/Monitors.HTML"])
def test_an_address_or_file_name_is_not_mined_as_a_page(read, place):
    with pytest.raises(webominer.WebOMinerError, match="pass its HTML"):
        read(place)


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("other", [Path("page.html"), ["<p>One", "<p>Two"], None])
def test_another_type_is_named(read, other):
    with pytest.raises(TypeError, match=f"{type(other).__name__} is not a page"):
        read(other)


@pytest.mark.parametrize(
    "since", [date(2025, 3, 3), "2025-03-03", datetime(2025, 3, 3, 2, tzinfo=timezone(timedelta(hours=2)))]
)
def test_a_history_starts_at_a_date_a_text_or_a_moment(run, sqlite_db, since):
    rows = "".join(f"2025-03-0{day},Kettle,{price}\n" for day, price in [(1, 50), (2, 40), (5, 45), (6, 45)])
    Path("prices.csv").write_text(f"date,name,price\n{rows}")
    run("load", "prices.csv", "--shop", "Ours", "--currency", "EUR", "--db", sqlite_db)

    with webominer.open_warehouse(sqlite_db) as warehouse:
        first, second = warehouse.history("kettle", since=since).lowest

    assert (first.start.isoformat(), first.price, second.price) == ("2025-03-03T00:00:00+00:00", 40, 45)
