import csv
import io
import json
from pathlib import Path

import pytest

import webominer
from tests.support.lists import BOOKS, OTHER_BOOKS, book_list, discography, first_set, page, redesigned_book_list


@pytest.fixture
def learned(run):
    Path("books.html").write_text(book_list())
    examples = (f"book={BOOKS[0][0]}", "cost=$12.50", f"book={BOOKS[1][0]}")
    return run("learn", "books.html", "-o", "w.json", *(part for each in examples for part in ("--example", each)))


def extract(run, html):
    Path("page.html").write_text(html)
    return run("extract", "page.html", "--wrapper", "w.json", "--format", "csv")


def test_learn_prints_the_pattern_and_the_schema(learned):
    assert learned.code == 0
    assert "Pattern: text(book) text price(cost) text(year)" in learned.out
    assert "cost  money     not null" in learned.out
    assert json.loads(Path("w.json").read_text())["version"] == 1


@pytest.mark.parametrize(("design", "is_repaired"), [(book_list, False), (redesigned_book_list, True)])
def test_extract_prints_the_wrappers_table(run, learned, design, is_repaired):
    result = extract(run, design(OTHER_BOOKS))
    rows = [(row["book"], row["cost"]) for row in csv.DictReader(io.StringIO(result.out))]
    assert rows == [(title, price) for title, _, price, _ in OTHER_BOOKS]
    assert (result.code, "no longer fits" in result.err) == (0, is_repaired)


def test_a_wrapper_beyond_repair_fails_and_prints_no_rows(run, learned):
    result = extract(run, page("<p>We have moved.</p>"))
    assert (result.code, result.out) == (1, "")
    assert "could not be repaired" in result.err


def test_an_example_needs_a_name(run):
    result = run("learn", "books.html", "--example", "Ann Reed")
    assert (result.code, "has no name" in result.err) == (2, True)


def test_a_saved_wrapper_reads_as_it_did(tmp_path):
    wrapper = webominer.learn(discography())
    wrapper.save(path := tmp_path / "w.json")
    assert webominer.Wrapper.load(path) == wrapper
    assert first_set(discography(), wrapper=path) == first_set(discography())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_edited_and_saved_on_windows_is_read(run, learned, encoding):
    text = Path("w.json").read_text().replace('"name": "book"', '"name": "Bücher"')
    Path("w.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert extract(run, book_list()).out.startswith("Bücher,cost")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "format version 2"),
        ('"format"', '"shape"', "is not a wrapper"),
        ('"kind"', "kind", "is not JSON (line 5"),
        ('"type": "money"', '"type": "cash"', "faulty at columns.1.type"),
        ('"named"', '"nmaed"', "faulty at columns.0.nmaed"),
        ('"name": "cost"', '"name": "book"', "two columns have the name"),
        ('"name": "cost"', '"name": ""', "cannot name a column"),
        ('"states": [0]', '"states": [9]', "a state that there is not"),
        ("{", "{" + " " * 4_000_000, "too large"),
    ],
    ids=range(9),
)
def test_a_faulty_file_gets_a_sentence(run, learned, old, new, message):
    Path("w.json").write_text(Path("w.json").read_text().replace(old, new, 1))
    result = extract(run, book_list())
    assert (result.code, result.out) == (1, "")
    assert message in result.err
