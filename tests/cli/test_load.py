import csv
import json
from pathlib import Path

import pytest

URL = "https://www.lumo.example/lamps"
NAMES = ["Arc floor lamp", "Banker desk lamp", "Clip reading light", "Dome pendant", "Edison bulb set"]
TABLE = "date,shop,name,price,currency,category\n" + "".join(
    f"2025-03-0{day},Mine,Lamp,{price},USD,Lighting\n" for day, price in enumerate([20, 20, 18], 1)
)


def save(name, first_price="49.00", head=""):
    cards = "".join(
        f'<li><a href="/p/{n}"><img src="/i/{n}.jpg" alt="{name}"><h3>{name}</h3></a><b>${price}</b></li>'
        for n, (name, price) in enumerate(zip(NAMES, [first_price, "35.50", "12.99", "80.00", "9.95"], strict=True))
    )
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(f"<html>{head}<body><h1>Lamps</h1><ul>{cards}</ul>")
    return name


def exported(run, what, *options):
    return list(csv.DictReader(run("export", what, *options).out.splitlines()))


def test_saved_pages_in_any_order_make_a_history(run, db):
    for page, at in [(save("b.html", "39.00"), "2025-03-08"), (save("a.html"), "2025-03-01"), ("a.html", "2025-03-01")]:
        assert run("load", page, "--url", URL, "--at", at, "--db", db).code == 0

    arc, *others = exported(run, "offers", "--db", db)
    assert len(others) == 4
    assert [arc[column] for column in ("shop", "name", "price", "currency", "url", "category")] == [
        *("lumo.example", "Arc floor lamp", "39.00", "USD", "https://www.lumo.example/p/0", "Lamps")
    ]
    history = json.loads(run("export", "history", "--format", "json", "--db", db).out)
    assert [(row["price"], row["valid_from"], row["valid_to"]) for row in history if row["name"] == arc["name"]] == [
        ("49.00", "2025-03-01T00:00:00+00:00", "2025-03-08T00:00:00+00:00"),
        ("39.00", "2025-03-08T00:00:00+00:00", None),
    ]


def test_the_user_may_name_the_shop_and_its_dollar(run):
    run("load", save("a.html"), "--shop", "Lumo Toronto", "--currency", "cad")

    assert {(row["shop"], row["currency"]) for row in exported(run, "offers")} == {("Lumo Toronto", "CAD")}


def test_a_folder_of_pages_that_name_their_own_addresses(run):
    save("saved/one.html", head='<link rel="canonical" href="https://one.example/lamps">')
    save("saved/deeper/two.HTM", head="<!-- saved from url=(0025)https://two.example/lamps -->")
    save("saved/one_files/advert.html")

    assert run("load", "saved").code == 0
    assert {row["shop"] for row in exported(run, "offers")} == {"one.example", "two.example"}
    assert len(exported(run, "offers", "--shop", "two.example")) == 5


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"", "is empty"), (b"%PDF-1.7", "a PDF"), (None, "There is no file"), (b"<p>Hello", "--url")],
)
def test_a_bad_file_gets_one_sentence_and_leaves_no_warehouse(run, content, complaint):
    if content is not None:
        Path("page.html").write_bytes(content)

    result = run("load", "page.html")

    assert (result.code, result.err.count("\n")) == (1, 1)
    assert complaint in result.err
    assert not Path("webominer.db").exists()


def test_one_bad_file_does_not_stop_the_others(run):
    Path("empty.html").touch()

    assert run("load", "empty.html", save("a.html"), "--url", URL).code == 3
    assert len(exported(run, "offers")) == 5


def test_a_page_without_products_says_so_and_delists_nothing(run):
    run("load", save("a.html"), "--url", URL)
    Path("b.html").write_text("<h1>Closed for the holidays</h1>")

    result = run("load", "b.html", "--url", URL)

    assert result.code == 0
    assert "b.html: no products" in result.err
    assert [row["gone_at"] for row in exported(run, "offers")] == [""] * 5


def test_a_page_of_other_records_is_exported_by_its_tables_name(run, db):
    rows = "".join(f"<tr><td>{name}</td><td>{1950 + n}</td><td>Studio {n}</td></tr>" for n, name in enumerate(NAMES))
    Path("a.html").write_text(f"<h1>Designs</h1><table><tr><th>Design<th>Year<th>Maker</tr>{rows}</table>")

    assert run("load", "a.html", "--url", URL, "--table", "designs", "--db", db).code == 0
    assert [row["design"] for row in exported(run, "designs", "--db", db)] == NAMES
    assert "choose from offers, history" in run("export", "desings", "--db", db).err


def test_a_table_that_grows_or_is_corrected_can_be_loaded_again(run, db):
    def load(content):
        Path("prices.csv").write_text(content)
        result = run("load", "prices.csv", "--db", db)
        return result.err, [row["price"] for row in exported(run, "history", "--db", db)]

    assert load(TABLE)[1] == ["20.00", "18.00"]
    assert "stored already" in load(TABLE)[0]
    assert load(TABLE + "2025-03-04,mine,Lamp,19,USD,Lighting\n")[1] == ["20.00", "18.00", "19.00"]
    assert load(TABLE.replace(",18,", ",17,"))[1] == ["20.00", "17.00", "19.00"]
    assert load(TABLE)[1] == ["20.00", "18.00", "19.00"]
    assert [(row["shop"], row["category"]) for row in exported(run, "offers", "--db", db)] == [("Mine", "Lighting")]


def test_nothing_of_a_table_with_a_bad_row_is_loaded(run, sqlite_db):
    Path("prices.csv").write_text(TABLE + "2025-03-04,Mine,Lamp,ask,USD\n")

    result = run("load", "prices.csv", "--db", sqlite_db)

    assert result.code == 1
    assert "line 5" in result.err
    assert exported(run, "offers", "--db", sqlite_db) == []


@pytest.mark.parametrize("file", ["history.csv", "history.xlsx"])
def test_an_exported_history_loads_into_another_warehouse(run, file):
    run("load", save("a.html"), "--url", URL, "--at", "2025-03-01T09:30")
    run("load", save("a.html", "39.00"), "--url", URL, "--at", "2025-03-08")
    run("export", "history", "-o", file)

    assert run("load", file, "--db", "other.db").code == 0
    assert exported(run, "history", "--db", "other.db") == exported(run, "history")


@pytest.mark.parametrize("command", [["export", "offers"], ["status"], ["runs"], ["quarantine"], ["thin"]])
def test_only_loading_and_crawling_make_a_warehouse(run, command):
    result = run(*command)

    assert (result.code, result.out) == (1, "")
    assert "There is no warehouse at webominer.db" in result.err
    assert not Path("webominer.db").exists()


def test_a_file_with_no_markup_is_not_taken_for_a_page(run):
    Path("shops.toml").write_text('[[shop]]\nstart = "https://shop.example/"')
    result = run("load", "shops.toml", "--url", URL)
    assert (result.code, "is no page, archive or price table" in result.err) == (1, True)
