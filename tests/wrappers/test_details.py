import pytest

import webominer
from tests.support.lists import BOOKS, OTHER_BOOKS, first_set, page, paper_list, shop_page, types_of

DESIGNS = {
    "table": ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    "headers": ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    "terms": ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    "bold": ("<ul>{}</ul>", "<li><b>{}:</b> {}</li>"),
    "plain": ("<div>{}</div>", "<p>{}: {}</p>"),
    "lines": ("<p>{}</p>", "<strong>{}</strong> {}<br>"),
}


def book_page(book, design="table", without=""):
    title, author, _, year = book
    around, fact = DESIGNS[design]
    facts = {"Written by": author, "Pages": 100 + 7 * len(title), "Shelf": f"Room {author[0]}", "First printed": year}
    shown = "".join(fact.format(*pair) for pair in facts.items() if pair[0] != without)
    return page(around.format(shown) + "<p>Ask at the desk to borrow this book.</p>", title)


def row_of(book):
    title, author, _, year = book
    pages = str(100 + 7 * len(title))
    return {"title": title, "written_by": author, "pages": pages, "shelf": f"Room {author[0]}", "first_printed": year}


@pytest.mark.parametrize("design", DESIGNS)
def test_what_varies_is_data_and_the_text_beside_it_names_it(design):
    wrapper = webominer.learn(*(book_page(book, design) for book in BOOKS[:3]))
    records = first_set(book_page(OTHER_BOOKS[0], design), wrapper=wrapper)
    assert records["rows"] == [row_of(OTHER_BOOKS[0])]
    assert types_of(records)["pages"] == "integer"


@pytest.mark.parametrize("design", DESIGNS)
def test_a_missing_fact_shifts_nothing(design):
    wrapper = webominer.learn(book_page(BOOKS[0], design, "Shelf"), *(book_page(book, design) for book in BOOKS[1:]))
    records = first_set(book_page(OTHER_BOOKS[0], design, "Pages"), wrapper=wrapper)
    assert records["rows"] == [row_of(OTHER_BOOKS[0]) | {"pages": None}]


def test_labels_outlast_a_redesign_and_examples_name_columns():
    wrapper = webominer.learn(*map(book_page, BOOKS), examples=[{"book": BOOKS[1][0], "who": BOOKS[1][1]}])
    html = book_page(OTHER_BOOKS[0], "bold").replace("<h1>", '<div class="top"><h1>').replace("</h1>", "</h1></div>")
    mined = webominer.extract(html, wrapper=wrapper)
    assert list(mined.record_sets[0].rows[0].items())[:2] == [("book", OTHER_BOOKS[0][0]), ("who", OTHER_BOOKS[0][1])]
    assert "no longer fits" in mined.warnings[0]


def test_a_page_of_another_template_is_a_failure():
    with pytest.raises(webominer.WebOMinerError, match="could not be repaired"):
        webominer.extract(paper_list(), wrapper=webominer.learn(*map(book_page, BOOKS)))


def test_a_long_shelf_of_recommendations_does_not_make_detail_pages_list_pages():
    def with_shelf(book):
        title, author, price, year = book
        facts = {"Author": author, "Code": f"X{year}", "Our price": price, "Shelf": title[:5], "Printed": f"May {year}"}
        shelf = shop_page({f"Postcard {n}": f"{n}.50" for n in range(len(title) % 3 + 1, 14)})
        shown = "".join(f"<p><b>{label}:</b> {value}</p>" for label, value in facts.items())
        return shelf.replace("<h1>Lamps</h1>", f"<h2>{title}</h2><div>{shown}</div>")

    records = first_set(with_shelf(OTHER_BOOKS[0]), wrapper=webominer.learn(*map(with_shelf, BOOKS[:3])))
    assert [row["author"] for row in records["rows"]] == ["Leo Marsh"]
