import csv
from pathlib import Path

import pytest

from tests.support.comparing import crawled, groups, sqlite_only
from tests.support.stocking import item
from webominer.search.review import doubtful_pairs
from webominer.warehouse import Warehouse
from webominer.warehouse.products.rulings import Doubt, replace_doubts

STOCK = {"a": "Blue enamel kettle", "b": "Stovetop whistler 2 l", "c": "Pine shelf", "d": "Pine shelf"}


def stock(warehouse, shops="abcd"):
    for shop in shops:
        crawled(warehouse, 0, shop, item(STOCK[shop], 30))


@pytest.fixture
def sheet(run, db, warehouse):
    """Two exported doubts: one about offers that are apart, one about offers that are joined."""
    stock(warehouse)
    with warehouse.write() as connection:
        replace_doubts(connection, [1, 2, 3, 4], [Doubt(2, 1, 0.45), Doubt(4, 3, 0.6)])
    run("matches", "-o", "doubts.csv", "--db", db)
    return list(csv.DictReader(Path("doubts.csv").read_text().splitlines()))


def answer(rows, *answers):
    with Path("doubts.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"same": same} for row, same in zip(rows, answers, strict=True))


def test_corrections_go_in_and_out(run, db, warehouse, sheet):
    assert [(row["same"], row["joined"], row["shop"]) for row in sheet] == [("", "false", "b"), ("", "true", "d")]
    answer(sheet, "Yes", "no")

    assert "2 corrections" in run("matches", "apply", "doubts.csv", "--db", db).err
    assert groups(warehouse) == [["a", "b"], ["c"], ["d"]]
    assert "No match is in doubt" in run("matches", "--db", db).err

    run("matches", "--decided", "-o", "decided.xlsx", "--db", db)
    with Warehouse.open("rebuilt.db", create=True) as rebuilt:
        stock(rebuilt, "cadb")
        run("matches", "--db", "rebuilt.db", "apply", "decided.xlsx")
        assert groups(rebuilt) == [["a", "b"], ["c"], ["d"]]


@sqlite_only
@pytest.mark.parametrize(
    ("change", "same", "complaint"),
    [({}, "perhaps", "'perhaps' is no answer"), ({"name": "Oak shelf", "url": ""}, "no", "no offer 'Oak shelf' at d")],
)
def test_a_bad_row_is_named_and_nothing_is_applied(run, db, warehouse, sheet, change, same, complaint):
    answer([sheet[0], sheet[1] | change], "yes", same)

    result = run("matches", "apply", "doubts.csv", "--db", db)

    assert (result.code, "line 3" in result.err, complaint in result.err) == (1, True, True)
    assert groups(warehouse) == [["a"], ["b"], ["c", "d"]]


@sqlite_only
def test_a_match_that_rests_on_one_unknown_word_is_put_in_doubt(warehouse):
    crawled(warehouse, 0, "a", item("Ticket to Ride", 40))
    crawled(warehouse, 0, "b", item("Ticket to Ride Europe", 44))
    with warehouse.read() as connection:
        [pair] = doubtful_pairs(connection)
    assert (pair.name, pair.other_name, pair.joined) == ("Ticket to Ride Europe", "Ticket to Ride", True)


@sqlite_only
def test_a_sheet_saved_with_decomposed_accents_names_the_same_offers(run, db, warehouse):
    crawled(warehouse, 0, "a", item("Café grinder", 30))
    crawled(warehouse, 0, "b", item("Burr mill", 30))
    Path("same.csv").write_text("same,shop,name,other_shop,other_name\nyes,a,Cafe\u0301 grinder,b,Burr mill\n", "utf-8")

    assert run("matches", "apply", "same.csv", "--db", db).code == 0
    assert groups(warehouse) == [["a", "b"]]
