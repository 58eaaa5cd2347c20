import pytest

import webominer
from tests.support.lists import (
    ALBUMS,
    BOOKS,
    LAMPS,
    OTHER_BOOKS,
    PAPERS,
    book_list,
    discography,
    first_set,
    flight_table,
    page,
    paper_list,
    shop_page,
    table,
    types_of,
    values_of,
)
from webominer import WebOMinerError


@pytest.mark.parametrize("html", [paper_list(), flight_table(), discography(), shop_page(LAMPS)], ids=range(4))
def test_a_wrapper_reads_its_own_page_as_mining_does(html):
    mined, read = (webominer.extract(html, "https://site.example/", w) for w in (None, webominer.learn(html)))
    assert (read.record_sets[0], read.products, read.warnings) == (mined.record_sets[0], mined.products, ())


def test_a_wrapper_reads_a_page_of_one_record():
    records = first_set(paper_list(PAPERS[1:2]), wrapper=webominer.learn(paper_list()))
    assert values_of(records, "title", "author") == [PAPERS[1][:2]]


def test_a_second_page_refines_the_wrapper():
    cited = paper_list(PAPERS[:3], extra=lambda title: f'<p class="citations">{len(title)}</p>')
    wrapper = webominer.learn(paper_list(), cited)
    assert wrapper.pattern.endswith("text(citations)?")
    assert values_of(first_set(cited, wrapper=wrapper), "citations") == [(str(len(t)),) for t, *_ in PAPERS[:3]]


def test_a_page_of_another_template_is_left_out_with_a_warning():
    assert "Page 2 was left out" in webominer.learn(paper_list(), flight_table(), paper_list()).warnings[0]


def test_one_example_finds_the_records_and_names_the_columns():
    wrapper = webominer.learn(book_list(), examples=[{"book": "gardening on a northern balcony", "cost": "21.75"}])
    records = first_set(book_list(OTHER_BOOKS), wrapper=wrapper)
    assert list(types_of(records).items())[:2] == [("book", "text"), ("cost", "money")]
    assert values_of(records, "book", "cost") == [(title, price) for title, _, price, _ in OTHER_BOOKS]


def test_an_example_chooses_a_lesser_list():
    events = [(f"Reading evening {n}", f"2025-03-1{n}") for n in range(3)]
    html = paper_list().replace("</main>", f"</main><aside>{table(('Event', 'Date'), events)}</aside>")
    wrapper = webominer.learn(html, examples=[{"what": "Reading evening 1"}])
    assert values_of(first_set(html, wrapper=wrapper), "what", "date") == events


def listed(books):
    items = "".join(f"<li><h3>{title}</h3><p>{author}</p></li>" for title, author, *_ in books)
    return f"<ul>{items}</ul>"


def test_an_example_chooses_the_shown_list_over_a_hidden_one():
    priced = "".join(
        f'<li><a href="/{year}"><img src="/{year}.jpg">{title}</a><p>{by}</p><b>{price}</b></li>'
        for title, by, price, year in BOOKS
    )
    html = page(listed([*OTHER_BOOKS, BOOKS[0]]) + f"<ol hidden>{priced}</ol>")
    wrapper = webominer.learn(html, examples=[{"book": BOOKS[0][0]}])
    assert values_of(first_set(html, wrapper=wrapper), "book") == [(title,) for title, *_ in [*OTHER_BOOKS, BOOKS[0]]]
    assert wrapper.warnings == ()


def test_another_list_with_the_example_is_named_once():
    html = page(listed(BOOKS) + f"<aside>{listed([*OTHER_BOOKS[:2], BOOKS[0]])}</aside>")
    (warning,) = webominer.learn(html, examples=[{"book": BOOKS[0][0]}]).warnings
    assert "is also in one of 3" in warning


def test_an_example_chooses_the_inner_list():
    wrapper = webominer.learn(discography(), examples=[{"song": "Attic", "length": "4:44", "album": "Open Windows"}])
    found = values_of(first_set(discography(), wrapper=wrapper), "album", "song", "length")
    assert found == [(album, *song) for album, _, songs in ALBUMS for song in songs]


def test_an_example_may_be_a_part_of_a_text():
    items = "".join(
        f"<li><h3>{title}</h3><p>In {venue}, {year} (to appear)</p></li>" for title, _, venue, year in PAPERS
    )
    html = page(f"<ul>{items}</ul>")
    records = first_set(html, wrapper=webominer.learn(html, examples=[{"venue": "WWW", "year": 2008}]))
    assert values_of(records, "venue", "year") == [(venue, str(year)) for *_, venue, year in PAPERS]
    assert types_of(records)["year"] == "integer"


def test_an_ambiguous_example_shows_the_alternative_and_a_second_settles_it():
    rows = [("Oslo", "Oslo", "Round trip"), ("Lima", "Quito", "One way"), ("Hanoi", "Seoul", "One way")]
    html = page(table(("From", "To", "Kind"), rows))
    (warning,) = webominer.learn(html, examples=[{"goal": "Oslo"}]).warnings
    assert "'Lima'" in warning
    assert "'Quito'" in warning
    wrapper = webominer.learn(html, examples=[{"goal": "Oslo"}, {"goal": "Quito"}])
    assert wrapper.warnings == ()
    assert values_of(first_set(html, wrapper=wrapper), "goal") == [("Oslo",), ("Quito",), ("Seoul",)]


def test_an_example_overrules_the_mined_price():
    html = shop_page(LAMPS, '<span class="price">${price}</span><small>Trade <i>${trade}</i></small>')
    wrapper = webominer.learn(html, examples=[{"name": "Clip lamp", "price": "$9.60"}])
    prices = [str(product.price) for product in webominer.extract(html, wrapper=wrapper).products]
    assert prices == ["39.20", "71.60", "28.00", "9.60"]


@pytest.mark.parametrize(
    ("pages", "examples", "message"),
    [
        ([book_list()], [{"book": "Night Trams Across the Continent"}], "nearest values are 'Night Trains Across"),
        ([book_list()], [{"book": BOOKS[0][0]}, {"book": BOOKS[1][1]}], "each name in one column"),
        ([book_list()], [{"book": BOOKS[0][0], "by": BOOKS[1][1]}], "in one record"),
        ([book_list()], [{"book": " "}], "is empty"),
        ([book_list()], ["Ann Reed"], "values of one record by name"),
        (["<p>Nothing but a sentence.</p>"], [], "no list on the page"),
        ([], [], "at least one page"),
    ],
    ids=range(7),
)
def test_what_cannot_be_learned_says_why(pages, examples, message):
    with pytest.raises(WebOMinerError, match=message):
        webominer.learn(*pages, examples=examples)
