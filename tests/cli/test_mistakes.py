"""What newcomers type in place of what the manual says."""

import json
from pathlib import Path

import pytest

from tests.support.crawling import goods, list_page


@pytest.fixture
def stocked(run, sqlite_db, monkeypatch):
    monkeypatch.setenv("WEBOMINER_DB", str(sqlite_db))
    Path("prices.csv").write_text("shop,name,price,currency\nOurs,Blue kettle,90,EUR\nRival,Blue kettle,100,EUR\n")
    assert run("load", "prices.csv").code == 0


def test_a_file_is_not_crawled_as_a_host(run):
    Path("localhost").touch()  # a name that leads nowhere else, should it be taken for a host

    result = run("crawl", "localhost")

    assert result.code == 2
    assert "is a file; give shops with --config" in result.err
    assert not Path("webominer.db").exists()


@pytest.mark.parametrize(("typed", "rate"), [("19%", 19), ("7,7", 7.7), ("8.875 %", 8.875)])
def test_a_tax_rate_is_read_as_people_type_it(run, stocked, typed, rate):
    assert run("shop", "set", "Ours", "--tax-rate", typed).code == 0
    assert float(json.loads(run("shop", "list", "-f", "json").out)[0]["tax_rate"]) == rate


@pytest.mark.parametrize(("margin", "standing"), [("5%", "needlessly cheap"), ("12,5", "cheapest")])
def test_so_is_a_margin(run, stocked, margin, standing):
    (kettle,) = json.loads(run("position", "--own", "Ours", "--margin", margin, "-f", "json").out)
    assert kettle["standing"] == standing


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (["shop", "set", "Ours", "--every", ""], "not a length of time"),
        (["shop", "set", "Ours", "--tax-rate", "nan"], "not a percentage"),
        (["position", "--margin", "wide"], "not a percentage"),
        (["history", "kettle", "-o", "chart.png"], "chart.svg"),
    ],
)
def test_a_wrong_value_gets_one_sentence(run, stocked, command, complaint):
    result = run(*command)

    assert (result.code, result.err.count("\n")) == (2, 1)
    assert complaint in result.err


def test_output_never_replaces_a_warehouse(run, stocked, sqlite_db):
    result = run("export", "offers", "--format", "csv", "-o", sqlite_db)

    assert result.code == 2
    assert "is a database" in result.err
    assert "Blue kettle" in run("export", "offers").out


@pytest.mark.parametrize("command", [["watch", "list"], ["watch", "alerts"], ["wrapper", "list"], ["notify", "list"]])
def test_an_empty_list_is_a_sentence_for_a_person_and_data_for_a_program(run, stocked, command):
    result = run(*command)

    assert (result.code, result.out, result.err.count("\n")) == (0, "", 1)
    assert json.loads(run(*command, "--format", "json").out) == []


def test_changes_that_a_filter_hides_are_not_denied(run, stocked):
    assert run("changes", "--kind", "price_drop").err.startswith("Nothing that matches has changed")
    assert run("changes", "--brand", "Acme").err.startswith("Nothing that matches has changed")


def test_saving_a_wrapper_under_a_misspelt_site_says_that_the_site_is_new(run, stocked):
    run("learn", "-", "-o", "lamps.json", stdin=list_page(goods("lamp")).encode())

    assert "new to this warehouse" in run("wrapper", "save", "Rivl", "lamps.json").err
    assert "new" not in run("wrapper", "save", "Rival", "lamps.json").err
