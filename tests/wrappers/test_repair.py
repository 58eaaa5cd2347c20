import pytest

import webominer
from tests.support.lists import (
    BOOKS,
    FLIGHTS,
    LAMPS,
    OTHER_BOOKS,
    PAPERS,
    book_list,
    discography,
    flight_table,
    page,
    paper_list,
    paper_table,
    redesigned_book_list,
    shop_page,
    table,
)
from webominer import WebOMinerError
from webominer.wrappers.editing import drop, override, rename
from webominer.wrappers.profiles import texts_in

NAMES = ("book", "writer", "cost", "printed")


@pytest.fixture(scope="module")
def wrapper():
    return webominer.learn(book_list(), examples=[dict(zip(NAMES, BOOKS[0], strict=True))])


def read(html, wrapper, *names):
    mined = webominer.extract(html, wrapper=wrapper)
    return [tuple(row[name] for name in names) for row in mined.record_sets[0].rows], " ".join(mined.warnings)


def test_other_records_of_the_same_template_need_no_repair(wrapper):
    assert read(book_list(OTHER_BOOKS), wrapper, *NAMES) == (OTHER_BOOKS, "")


@pytest.mark.parametrize("books", [BOOKS, OTHER_BOOKS], ids=["same records", "other records"])
def test_a_redesign_is_repaired_under_the_users_names(wrapper, books):
    rows, warnings = read(redesigned_book_list(books), wrapper, *NAMES)
    assert rows == books
    assert "no longer fits" in warnings


@pytest.mark.parametrize("books", [BOOKS, OTHER_BOOKS], ids=["same records", "other records"])
@pytest.mark.parametrize(
    "order", [(0, 1, 3, 2), (1, 0, 2, 3), (0, 2, 1, 3)], ids=["figures", "texts", "text and price"]
)
def test_two_columns_swapped_under_unchanged_markup_are_put_back(wrapper, order, books):
    rows, warnings = read(book_list([[book[at] for at in order] for book in books]), wrapper, *NAMES)
    assert rows == books
    assert "no longer fits" in warnings


def test_two_prices_swapped_are_told_by_which_is_the_greater():
    fares = [(name, f"${10 + len(name)}.00", f"${30 + 2 * len(name)}.50") for name, *_ in BOOKS]
    later = [(name, f"${11 + len(name)}.00", f"${33 + 2 * len(name)}.50") for name, *_ in OTHER_BOOKS]
    wrapper = webominer.learn(page(table(("Tour", "Child", "Adult"), fares)))
    swapped = page(table(("Tour", "Child", "Adult"), [(name, adult, child) for name, child, adult in later]))
    rows, warnings = read(swapped, wrapper, "tour", "child", "adult")
    assert rows == later
    assert "changed places" in warnings


def test_columns_that_move_with_their_headers_follow_them():
    trips = [("Oslo", "Lima"), ("Rome", "Kyiv"), ("Bern", "Doha")]
    later = [("Riga", "Baku"), ("Suva", "Apia"), ("Male", "Lome")]
    wrapper = webominer.learn(page(table(("From", "To"), trips)))
    assert read(page(table(("To", "From"), [trip[::-1] for trip in later])), wrapper, "from", "to")[0] == later


@pytest.mark.parametrize(
    "html",
    [page("<p>We are closed for the holidays.</p>"), flight_table(), discography(), book_list().replace("$", "ref. ")],
    ids=["no list", "flights", "songs", "no prices"],
)
def test_a_page_without_the_users_columns_is_a_clear_failure(wrapper, html):
    with pytest.raises(WebOMinerError, match=r"no longer fits.*could not be repaired"):
        webominer.extract(html, wrapper=wrapper)


def test_a_search_that_found_nothing_is_empty_and_says_so(wrapper):
    assert read(page("<p>No results found.</p>"), wrapper) == ([], "The page says that nothing was found.")


def test_a_column_that_has_gone_is_left_empty_with_a_warning():
    html = page(table(("Airline", "Departure", "Arrival", "Stops", "Price"), [(*f[:3], *f[4:]) for f in FLIGHTS]))
    rows, warnings = read(html, webominer.learn(flight_table()), "duration", "stops", "price")
    assert rows == [(None, *flight[4:]) for flight in FLIGHTS]
    assert "left empty: duration" in warnings


def test_a_new_field_is_announced():
    _, warnings = read(paper_list(extra=lambda _: "<h5>Open access</h5>"), webominer.learn(paper_list()))
    assert "new field, such as 'Open access'" in warnings


@pytest.mark.parametrize("examples", [[], [{"name": "Clip lamp", "price": "$12.00"}]], ids=["mined", "by example"])
@pytest.mark.parametrize(
    "block",
    [
        '<del><span class="price">$199.00</span></del><span class="now">${price}</span>',
        '<span class="price" style="text-decoration: line-through">$199.00</span><b>${price}</b>',
        '<span class="price">Save $5.00</span><strong class="amount">${price}</strong>',
    ],
    ids=range(3),
)
def test_a_stale_wrapper_does_not_take_the_old_place_for_the_price(examples, block):
    wrapper = webominer.learn(shop_page(LAMPS), examples=examples)
    mined = webominer.extract(shop_page(LAMPS, block), wrapper=wrapper)
    assert {product.name: str(product.price) for product in mined.products} == LAMPS
    assert [row["price"] for row in mined.record_sets[0].rows] == [f"${price}" for price in LAMPS.values()]


def test_renamed_and_dropped_columns_stay_so_through_a_repair():
    wrapper = drop(rename(webominer.learn(book_list()), "text", "who"), "year")
    records = webominer.extract(redesigned_book_list(), wrapper=wrapper).record_sets[0]
    assert [column.name for column in records.columns] == ["name", "who", "price"]
    assert records.rows[0]["who"] == "Ann Reed"


def test_an_override_that_no_longer_matches_is_a_failure_and_not_another_price():
    html = shop_page(LAMPS, '<span class="price">${price}</span><small class="trade">${trade}</small>')
    wrapper = override(webominer.learn(html), "price", "small.trade")
    assert str(webominer.extract(html, wrapper=wrapper).products[3].price) == "9.60"
    with pytest.raises(WebOMinerError, match="price is missing"):
        webominer.extract(shop_page(LAMPS), wrapper=wrapper)


@pytest.mark.parametrize(
    ("before", "after", "name"), [(paper_list, paper_table, "author"), (paper_table, paper_list, "autoren")]
)
def test_a_column_is_followed_between_a_loop_and_one_text(before, after, name):
    rows, warnings = read(after(PAPERS[2:]), webominer.learn(before(PAPERS)), name)
    assert [", ".join(texts_in(cell)) for (cell,) in rows] == [", ".join(authors) for _, authors, *_ in PAPERS[2:]]
    assert "repaired" in warnings
