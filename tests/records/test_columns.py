from datetime import date, datetime, time
from decimal import Decimal

import pytest

from tests.support.lists import BOOKS, first_set, flight_table, page, table, types_of, values_of
from webominer.mining.records.typed import typed_rows
from webominer.mining.records.values import column_type
from webominer.model import Column, RecordSet


@pytest.mark.parametrize(
    ("kind", "language", "values"),
    [
        ("money", "en", {"$1,299.00": Decimal("1299.00"), "from $5": Decimal(5), "–": None}),
        ("money", "de", {"1.299,00 €": Decimal("1299.00"), "9,50 €": Decimal("9.50")}),
        ("integer", "en", {"1,080 views": 1080, "1 view": 1, "1.5k views": 1500}),
        ("integer", "en", {"Replies: 12": 12, "Replies: -3": -3}),
        ("number", "de", {"3,5 km": 3.5, "12,25 km": 12.25, "7 km": 7.0}),
        ("date", "en", {"March 5th, 2021": date(2021, 3, 5), "5 Sept. 2019": date(2019, 9, 5)}),
        ("date", "en", {"01/02/2024": date(2024, 1, 2), "2024-02-03 14:30": datetime(2024, 2, 3, 14, 30)}),  # noqa: DTZ001
        ("date", "en", {"01/02/2024": date(2024, 2, 1), "25/02/2024": date(2024, 2, 25)}),
        ("date", "en-GB", {"01/02/2024": date(2024, 2, 1)}),
        ("date", "fr", {"1er août 2020": date(2020, 8, 1), "2021年3月4日": date(2021, 3, 4)}),
        ("time", "en", {"4:25 PM": time(16, 25), "12:05 a.m.": time(0, 5)}),
        ("time", "es", {"06:24 h": time(6, 24), "18:05 h": time(18, 5)}),
        ("duration", "en", {"3:41": 221, "12:05": 725, "1:02:03": 3723}),
        ("duration", "de", {"2 Std. 10 Min.": 7800, "45 min": 2700, "1h 05": 3900}),
        ("rating", "en", {"4.5 out of 5 stars": 4.5, "8/10": 4.0, "★★★☆☆": 3.0}),
        ("text", "en", {"01234": "01234", "9780316125581": "9780316125581"}),
        ("text", "en", {"3 rooms": "3 rooms", "2 baths": "2 baths"}),
    ],
)
def test_a_column_gets_a_type_and_typed_values(kind, language, values):
    assert column_type(list(values)) == kind
    records = RecordSet((Column("value", kind),), tuple({"value": text} for text in values))
    assert [row["value"] for row in typed_rows(records, None, language)] == list(values.values())


def test_headers_name_the_columns():
    assert types_of(first_set(flight_table())) == {
        "airline": "text",
        "departure": "time",
        "arrival": "time",
        "duration": "duration",
        "stops": "text",
        "price": "money",
    }


def test_a_header_of_plain_cells_is_no_record():
    html = table(("Book", "First printed"), [(title, year) for title, *_, year in BOOKS])
    records = first_set(page(html.replace("<thead>", "").replace("</thead><tbody>", "").replace("th>", "td>")))
    assert values_of(records, "book", "first_printed") == [(title, year) for title, *_, year in BOOKS]


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("<p><b>Written by:</b> {}</p>", "written_by"),
        ("<p><strong>Written by</strong>: {}</p>", "written_by"),
        ("<dl><dt>Written by</dt><dd>{}</dd></dl>", "written_by"),
        ('<p itemprop="illustrator">{}</p>', "illustrator"),
        ('<p class="card__autor small">{}</p>', "author"),
        ("<p>by <a href='/people'>{}</a></p>", "author"),
        ('<p class="translator">{}</p>', "translator"),
        ('<p class="css-1x9f3k">{}</p>', "text"),
    ],
)
def test_a_name_comes_from_the_best_that_the_page_offers(markup, name):
    items = "".join(f"<li><h3>{title}</h3>{markup.format(author)}</li>" for title, author, *_ in BOOKS)
    assert values_of(first_set(page(f"<ul>{items}</ul>")), "title", name) == [book[:2] for book in BOOKS]


def test_links_images_media_and_drawn_ratings_are_columns():
    items = "".join(
        f'<li><img data-src="/{n}.jpg"><a href="show/{n}">Episode about topic {n}</a><audio src="/{n}.mp3"></audio>'
        f'<span aria-label="{n} out of 5 stars"></span><span>{n}0 comments</span></li>'
        for n in range(1, 5)
    )
    records = first_set(page(f"<ul>{items}</ul>"))
    assert list(types_of(records).values()) == ["image", "text", "link", "media", "rating", "integer"]
    assert records["rows"][1] == {
        "image": "https://site.example/2.jpg",
        "title": "Episode about topic 2",
        "url": "https://site.example/show/2",
        "media": "https://site.example/2.mp3",
        "rating": "2 out of 5 stars",
        "comments": "20 comments",
    }
