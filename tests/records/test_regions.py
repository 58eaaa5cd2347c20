import pytest

import webominer
from tests.support.lists import ALBUMS, BOOKS, PAPERS, discography, first_set, page, paper_list, table, values_of

TITLES = [(title,) for title, *_ in BOOKS]


def card(title, author, _, year):
    return f'<div class="card"><h3>{title}</h3><p class="author">{author}</p><i class="year">{year}</i></div>'


def test_the_main_list_comes_before_a_sidebar_and_menus():
    news = "".join(f'<li><a href="/n{n}">Notice number {n}</a> <time>2024-01-0{n}</time></li>' for n in range(1, 9))
    mined = webominer.extract(paper_list().replace("</main>", f"</main><aside><ul>{news}</ul></aside>"))
    assert mined.kind == "record_list"
    assert [row["title"] for row in mined.record_sets[0].rows] == [title for title, *_ in PAPERS]


def test_a_second_list_is_a_second_record_set():
    dates = table(("Event", "Date"), [(f"Reading evening {n}", f"2025-03-1{n}") for n in range(4)])
    mined = webominer.extract(paper_list().replace("</main>", f"{dates}</main>"))
    assert [len(records.rows) for records in mined.record_sets] == [6, 4]


@pytest.mark.parametrize(
    ("around", "record"),
    [
        ("<dl>{}</dl>", '<dt><a href="/{3}">{0}</a></dt><dd>{1}</dd>'),
        ("<div>{}</div>", '<h3>{0}</h3><p class="by">{1}</p><p class="when">{3}</p><hr>'),
        ("<table>{}</table>", '<tr><td>{3}</td><td><a href="/{3}">{0}</a></td></tr><tr><td colspan=2>{1}</td></tr>'),
        ("<div>{}</div>", '<a href="/{3}">{0}</a> {1}<br>'),
    ],
)
def test_a_record_may_be_several_siblings(around, record):
    records = first_set(page(around.format("".join(record.format(*book) for book in BOOKS))))
    assert values_of(records, "title") == TITLES
    assert all(author in row.values() for row, (_, author, *_) in zip(records["rows"], BOOKS, strict=True))


def test_cards_in_rows_are_one_list_with_the_last_one_alone():
    rows = "".join(f"<div class=row>{''.join(card(*book) for book in BOOKS[at : at + 2])}</div>" for at in (0, 2, 4))
    assert values_of(first_set(page(rows)), "title") == TITLES


def test_an_advertisement_among_records_is_not_one():
    cards = [card(*book) for book in BOOKS]
    cards.insert(2, '<div class="promo"><a href="/ad"><span>Try our newsletter today</span></a></div>')
    assert values_of(first_set(page(f"<div>{''.join(cards)}</div>")), "title") == TITLES


def test_albums_hold_their_songs():
    rows = first_set(discography())["rows"]
    found = [(row["title"], int(row["year"]), [tuple(song.values()) for song in row["song"]]) for row in rows]
    assert found == ALBUMS


def test_headings_between_rows_become_a_column():
    body = "".join(
        f'<tr><th colspan=2 class="album">{album}</th></tr>'
        + "".join(f"<tr><td>{song}</td><td>{length}</td></tr>" for song, length in songs)
        for album, _, songs in ALBUMS
    )
    records = first_set(page(f"<table><tr><th>Song</th><th>Length</th></tr>{body}</table>"))
    assert values_of(records, "album", "song", "length") == [
        (album, *song) for album, _, songs in ALBUMS for song in songs
    ]


def test_an_article_is_no_record_list():
    prose = "".join(f"<p>{'This sentence goes on about nothing much at all. ' * n}</p>" for n in range(3, 9))
    assert webominer.extract(page(prose)).kind == "article"


@pytest.mark.parametrize("body", ["<div>" * 3000 + "<p>a b</p><p>c d</p>", "<ul>" + "<li><b>x</b><ul><li>y<li>z" * 600])
def test_deep_nesting_does_not_overflow_the_stack(body):
    assert webominer.extract(body).products == ()


def test_a_few_salaries_do_not_make_a_list_of_jobs_a_short_list_of_products():
    jobs = "".join(
        f'<li><img src="/{n}.png"><h3><a href="/job/{n}">Gardener grade {n}</a></h3><p>Town of Parkside {n}</p>'
        + f"<span>${30 + n}.00</span>" * (n % 3 == 0)
        + "</li>"
        for n in range(12)
    )
    assert len(first_set(page(f"<ul>{jobs}</ul>"))["rows"]) == 12
