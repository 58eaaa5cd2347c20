"""What a release offered and stored still works. `record_release.py` wrote the files in `released`, at 6be2a18."""

import csv
import gzip
import json
import subprocess
from pathlib import Path

import pytest

from tests.compatibility.surface import command_options, openapi
from tests.support import lists
from tests.support.databases import server_programs

RELEASED = Path(__file__).with_name("released")
PROSE = {"description", "summary", "title", "examples", "info"}


def unpacked(name):
    return gzip.decompress((RELEASED / f"{name}.gz").read_bytes())


def losses(old, new, place=""):
    """Where `new` lacks something of `old`. It may have more keys, and more items in any order."""
    if isinstance(old, dict) and isinstance(new, dict):
        kept = (key for key in old if key not in PROSE or place.endswith("properties"))
        return [loss for key in kept for loss in losses(old[key], new.get(key), f"{place}/{key}")]
    if isinstance(old, list) and isinstance(new, list):
        return [f"{place}: {item}" for item in old if all(losses(item, other) for other in new)]
    return [] if old == new else [f"{place}: {old} became {new}"]


def test_every_option_is_still_there_and_none_became_required():
    old, new = json.loads(unpacked("commands.json")), command_options()

    for command, options in old.items():
        for spelling, was in options.items():
            assert new[command][spelling] in (was, was | {"required": False}), (command, spelling)
        assert not [name for name, now in new[command].items() if now["required"] and name not in options], command


def test_every_route_and_key_is_still_there():
    assert losses(json.loads(unpacked("openapi.json")), openapi()) == []


def test_a_released_wrapper_reads_the_same_rows(run):
    Path("books.html").write_text(lists.book_list(lists.OTHER_BOOKS))

    result = run("extract", "books.html", "--wrapper", RELEASED / "wrapper.json", "-f", "csv")

    old = list(csv.DictReader((RELEASED / "wrapper-rows.csv").read_text().splitlines()))
    new = list(csv.DictReader(result.out.splitlines()))
    assert len(new) == len(old) == len(lists.OTHER_BOOKS)
    assert losses([{key: row[key] for key in row if key != "confidence"} for row in old], new) == []


@pytest.fixture(params=["sqlite", "postgresql"])
def released(request, tmp_path):
    """A released warehouse, and the answers that the release gave from it."""
    if request.param == "sqlite":
        (db := tmp_path / "old.db").write_bytes(unpacked("sqlite"))
    else:
        db = request.getfixturevalue("postgres_server").new_database()
        restore = [server_programs() / "psql", "-q", "-v", "ON_ERROR_STOP=1", db]
        subprocess.run(restore, input=unpacked("postgresql.sql"), check=True, stdout=subprocess.DEVNULL)
    return db, json.loads(unpacked(f"{request.param}-answers.json"))


def test_a_released_warehouse_opens_whole_and_its_history_goes_on(run, released):
    db, answers = released

    def ask(question):
        return json.loads(run(*question.split(), "-f", "json", "--db", db).out)

    for question, old in answers.items():
        new = ask(question)
        assert len(new) == len(old) > 0, question
        assert [{key: row[key] for key in was} for was, row in zip(old, new, strict=True)] == old, question

    assert run("notify", "remove", "1", "--db", db).code == 0
    Path("lamps.html").write_text(lists.shop_page(lists.LAMPS | {"Clip lamp": "10.00"}))
    assert run("load", "lamps.html", "--url", "https://lamps.example/all", "--at", "2025-04-05", "--db", db).code == 0
    changes = ask("changes --since 2025-04-04 --shop lamps.example")
    assert [(change["kind"], change["name"], change["price"]) for change in changes] == [
        ("price_drop", "Clip lamp", "10.00")
    ]
    assert [len(product["offers"]) for product in ask("compare hose")] == [2]
    assert [len(product["offers"]) for product in ask("compare stool")] == [1, 1]


def test_released_rulings_can_be_undone_and_released_watches_go_on(run, released):
    db, _ = released

    def ask(question):
        return json.loads(run(*question.split(), "-f", "json", "--db", db).out)

    Path("today.csv").write_text("shop,name,price,currency,gtin\nSouth,Iris Lamp by Acme,29.00,EUR,4006381333931\n")
    assert run("notify", "remove", "1", "--db", db).code == 0
    assert run("load", "today.csv", "--db", db).code == 0
    assert sorted(alert["kind"] for alert in ask("watch alerts")) == ["below", "new_low"]

    assert run("matches", "undo", *(pair["ruling_id"] for pair in ask("matches --decided")), "--db", db).code == 0
    assert [len(product["offers"]) for words in ("hose", "stool") for product in ask(f"compare {words}")] == [1, 2]
