"""Records in the warehouse's typed tables, on both databases."""

import json
from pathlib import Path

import pytest

from tests.support.lists import (
    ALBUMS,
    BOOKS,
    FLIGHTS,
    PAPERS,
    discography,
    flight_table,
    page,
    paper_list,
    paper_table,
    query,
    table,
)

MORE_PAPERS = [("Incremental sequential pattern mining", ["J. Ledger"], "SDM", 2010), *PAPERS[1:2], *PAPERS[3:]]


@pytest.fixture
def load(run, db):
    def call(html, *options, url="https://papers.example/list", day=1):
        Path("page.html").write_text(html)
        result = run("load", "page.html", "--url", url, "--at", f"2025-03-0{day}", "--db", db, *options)
        assert result.code == 0, result.err
        return result

    return call


@pytest.fixture
def crawl(run, db, serve):
    def call(name, *sites):
        result = run("crawl", *(serve(pages).url for pages in sites), "--table", name, "--delay", 0, "--db", db)
        assert result.code == 0, result.err

    return call


def test_all_papers_on_sequential_pattern_mining_from_2010(run, db, crawl):
    first = paper_list(PAPERS[:3]).replace("</main>", '<a rel="next" href="/?page=2">Next</a></main>')
    crawl("papers", {"/?page=2": paper_list(PAPERS[3:]), "/": first}, {"/": paper_table(MORE_PAPERS)})
    wanted = "SELECT title, venue FROM records_papers WHERE year = 2010 AND lower(title) LIKE '%sequential pattern%'"
    assert sorted(query(run, db, wanted)) == [
        ("Closed sequential pattern mining at scale", "ICDM"),
        ("Incremental sequential pattern mining", "SDM"),
        ("Sequential pattern mining in click streams", "KDD"),
    ]
    assert query(run, db, "SELECT count(*), count(DISTINCT site) FROM records_papers") == [(11, 2)]


def test_these_flights_by_price(run, db, crawl):
    crawl("flights", {"/": flight_table()})
    wanted = (
        "SELECT airline, duration / 60, price_currency FROM records_flights WHERE departure < '18:00' ORDER BY price"
    )
    assert query(run, db, wanted) == [
        ("Northwind Air", 145, "USD"),
        ("Northwind Air", 140, "USD"),
        ("Bluejay Airways", 275, "USD"),
    ]


def test_this_singers_songs_by_album(run, db, crawl):
    crawl("albums", {"/": discography()})
    wanted = (
        "SELECT a.title, s.song FROM records_albums a JOIN records_albums__song s ON s.record_id = a.id "
        "ORDER BY a.year, s.position"
    )
    assert query(run, db, wanted) == [(album, song) for album, _, songs in ALBUMS for song, _ in songs]


def test_a_column_that_appears_extends_the_table_without_loss(run, db, load):
    load(paper_list())
    load(paper_list(PAPERS[:3], extra=lambda title: f'<p class="citations">{len(title)}</p>'), day=2)
    rows = query(run, db, "SELECT title, citations FROM records_papers_example ORDER BY id")
    assert rows == [(title, len(title) if at < 3 else None) for at, (title, *_) in enumerate(PAPERS)]
    assert query(run, db, "SELECT count(*) FROM records_papers_example__author") == [(11,)]


def test_a_required_column_that_turns_out_optional_takes_nulls(run, db, load):
    load(paper_list(PAPERS[:3]))
    load(paper_list().replace('<span class="year">2013</span>', ""), day=2)
    assert query(run, db, "SELECT count(*), count(year) FROM records_papers_example") == [(6, 5)]


def test_a_record_seen_again_is_updated_and_an_older_page_does_not_undo_that(run, db, load):
    cheaper = [(*FLIGHTS[0][:5], "$59.00"), *FLIGHTS[1:]]
    for flights, day in ((FLIGHTS, 2), (cheaper, 3), (FLIGHTS, 1)):
        load(flight_table(flights), "--table", "flights", day=day)
    rows = json.loads(run("export", "flights", "--format", "json", "--db", db).out)
    assert [row["price"] for row in rows] == ["59.00", "1094.50", "240.00", "99.90"]
    assert (rows[0]["first_seen"][:10], rows[0]["last_seen"][:10]) == ("2025-03-01", "2025-03-03")


def test_sites_can_be_moved_to_one_table_afterwards(run, db, load):
    load(paper_list())
    load(paper_table(MORE_PAPERS), url="https://archiv.example/")
    for site in ("papers.example", "archiv.example"):
        assert run("wrapper", "table", site, "Papers", "--db", db).code == 0
    listed = [row["table"] for row in json.loads(run("sql", "--format", "json", "--db", db).out)]
    assert [name for name in listed if name.startswith("records_")] == ["records_papers", "records_papers__author"]
    assert query(run, db, "SELECT count(author), count(venue), count(year) FROM records_papers") == [(11, 11, 11)]


def test_names_from_a_page_are_safe_identifiers(run, db, load):
    header = ('x"); DROP TABLE offers; --', "Order", "Größe (m²)", "Город", "ID", "2024", "Very long " * 12)
    load(page(table(header, [(title, by, year, by[:3], f"k{year}", year, title[:9]) for title, by, _, year in BOOKS])))
    (row, *_) = json.loads(run("export", "papers_example", "--format", "json", "--db", db).out)
    assert list(row)[2:8] == ["x_drop_table_offers", "order_", "grosse_m2", "city", "id_2", "number_2024"]
    assert all(len(name) <= 40 for name in row)


WRITES = [
    "DELETE FROM shops",
    "DROP TABLE records_papers_example",
    "SELECT 1; DELETE FROM shops",
    "COMMIT; DELETE FROM shops",
    "WITH gone AS (DELETE FROM shops RETURNING id) SELECT * FROM gone",
    "WITH one AS (SELECT 1) DELETE FROM shops",
    "SELECT * INTO copied FROM shops",
    "CREATE TEMP TABLE copied AS SELECT 1",
    "PRAGMA query_only = OFF",
    "ATTACH 'other.db' AS other",
    "VACUUM INTO 'other.db'",
]


def test_sql_changes_nothing(run, db, load):
    load(paper_list())
    for sql in WRITES:
        result = run("sql", sql, "--db", db)
        assert (result.code > 0, result.out, Path("other.db").exists()) == (True, "", False), sql
    assert query(run, db, "SELECT count(*) FROM records_papers_example") == [(6,)]


def test_sql_explains_a_mistake_and_keeps_columns_of_one_name_apart(run, db, load):
    load(paper_list())
    result = run("sql", "SELECT colour FROM shops", "--db", db)
    assert (result.code, "colour" in result.err) == (1, True)
    assert run("sql", "-", "--db", db, stdin=b"SELECT 1 AS n, '5%' AS n;\n").out.split() == ["n,n_2", "1,5%"]


@pytest.mark.parametrize(("before", "after"), [(paper_list, paper_table), (paper_table, paper_list)])
def test_a_repair_between_a_loop_and_one_text_is_stored_and_read_back(run, db, load, before, after):
    load(before(PAPERS), "--table", "papers")
    load(after(PAPERS[2:]), "--table", "papers", day=2)
    load(after(MORE_PAPERS), "--table", "papers", day=3)
    assert "J. Ledger" in run("export", "papers", "--format", "json", "--db", db).out
