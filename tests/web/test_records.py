"""Browsing a typed table, alike on both databases."""

import pytest

from webominer.model import UsageError
from webominer.warehouse import Warehouse
from webominer.warehouse.records.tables import table_schemas
from webominer.warehouse.records.views import RecordQuery, view_records

PAPERS = {
    "Éclairs in the cold": (2011, ["Birch", "Alder", "Cairn"]),
    "a study of 100% wool": (2009, ["Dune"]),
    "Bridges of paper": (2020, ["Alder", "Ember"]),
    "Cold rivers at night": (2015, ["Fjord", "Grove", "Heath"]),
    "Dust on old shelves": (2001, ["Grove", "Birch"]),
}


def test_rows_are_filtered_in_lists_too_and_sorted_by_type(run, db, tmp_path):
    entries = (
        f'<li><h3 class="title">{title}</h3><span class="year">{year}</span><ul class="authors">'
        + "".join(f"<li>{name}</li>" for name in names)
        + "</ul></li>"
        for title, (year, names) in PAPERS.items()
    )
    (page := tmp_path / "papers.html").write_text(f"<meta charset=utf-8><h1>Papers</h1><ol>{''.join(entries)}</ol>")
    assert run("load", page, "--url", "https://papers.example/", "--db", db).code == 0
    with Warehouse.open(db) as warehouse, warehouse.read() as connection:
        [schema] = table_schemas(connection).values()
        [authors] = [child.name for child in schema.children]

        def years(**query):
            return [row["year"] for row in view_records(connection, schema, RecordQuery(**query)).items]

        assert years(sort="year", descending=True) == [2020, 2015, 2011, 2009, 2001]
        assert years(sort="title")[:2] == [2009, 2020]
        assert years(words="COLD alder") == years(words="éclairs") == [2011]
        assert years(words="%") == [2009]
        assert years(contains={authors: "grove", "year": "201"}) == [2015]
        view = view_records(connection, schema, RecordQuery(), limit=1, offset=2)
        assert (view.total, view.items[0][authors]) == (5, ["Alder", "Ember"])
        with pytest.raises(UsageError, match="no column 'colour'"):
            years(sort="colour")
