"""A site's wrappers in the warehouse: versions, repair, and the user's say."""

import json
from pathlib import Path

import pytest

from tests.mining.test_goods import FARES
from tests.support.lists import BOOKS, LAMPS, OTHER_BOOKS, book_list, paper_list, query, redesigned_book_list, shop_page
from tests.wrappers.test_corrections import LAYOUTS, click
from tests.wrappers.test_corrections import page as two_prices
from webominer.mining import findings

TWO_PRICES = '<span class="price">${price}</span><small class="trade">Trade ${trade}</small>'
REDESIGNED = '<div class="amount"><b>${price}</b></div>'


class Site:
    def __init__(self, run, db):
        self.run, self.db, self.day = run, db, 0

    def load(self, html, path="/list"):
        self.day += 1
        Path("page.html").write_text(html)
        where = ("--url", f"https://site.example{path}", "--at", f"2025-03-0{self.day}")
        return self.run("load", "page.html", *where, "--db", self.db)

    def wrapper(self, action, *args):
        return self.run("wrapper", action, "site.example", *args, "--db", self.db)

    def history(self):
        versions = json.loads(self.wrapper("list", "--format", "json").out)
        return [(row["template"], row["reason"].partition(":")[0], row["state"]) for row in versions]

    def prices(self):
        offers = json.loads(self.run("export", "offers", "--format", "json", "--db", self.db).out)
        return {offer["name"]: offer["price"] for offer in offers}

    def query(self, sql):
        return query(self.run, self.db, sql)


@pytest.fixture
def site(run, db):
    return Site(run, db)


def test_a_redesign_is_a_new_version_with_a_warning_and_is_noted_on_the_run(site):
    site.load(shop_page(LAMPS))
    site.load(shop_page(LAMPS))
    result = site.load(shop_page(LAMPS, REDESIGNED, "article"))
    assert "no longer fits" in result.err
    assert site.history() == [(1, "learned", ""), (1, "repaired", "current")]
    assert site.prices() == LAMPS
    assert [bool(flag) for (flag,) in site.query("SELECT wrapper_repaired FROM runs ORDER BY id")] == [
        False,
        False,
        True,
    ]


def test_a_saved_wrapper_keeps_its_names_in_the_table_through_a_redesign(site):
    Path("books.html").write_text(book_list())
    site.run("learn", "books.html", "--example", f"book={BOOKS[0][0]}", "--example", "writer=Ann Reed", "-o", "w.json")
    assert site.wrapper("save", "w.json").code == 0
    site.load(book_list())
    site.load(redesigned_book_list([*BOOKS[:2], *OTHER_BOOKS]))
    rows = site.query("SELECT book, writer FROM records_site_example ORDER BY id")
    assert rows == [book[:2] for book in [*BOOKS, *OTHER_BOOKS]]
    assert json.loads(site.wrapper("show").out)["columns"][0]["name"] == "book"


def test_another_list_of_the_site_is_another_template(site):
    site.load(shop_page(LAMPS))
    site.load(paper_list(), "/papers")
    assert site.history() == [(1, "learned", "current"), (2, "learned", "current")]
    assert "say which with --template" in site.wrapper("rollback").err
    assert site.wrapper("forget", "--template", 2).code == 0
    assert site.query("SELECT count(*) FROM record_tables") == [(0,)]


def test_a_pinned_wrapper_that_no_longer_fits_stores_nothing(site):
    site.load(shop_page(LAMPS))
    site.wrapper("pin")
    redesigned = shop_page(dict.fromkeys(LAMPS, "30.00"), REDESIGNED, "article")
    result = site.load(redesigned)
    assert (result.code > 0, "pinned wrapper no longer fits" in result.err, site.prices()) == (True, True, LAMPS)
    site.wrapper("unpin")
    assert site.load(redesigned).code == 0


def test_rolling_back_restores_an_earlier_wrapper_and_pins_it(site):
    site.load(shop_page(LAMPS))
    first = site.wrapper("show").out
    assert "no earlier version" in site.wrapper("rollback").err
    site.load(shop_page(LAMPS, REDESIGNED, "article"))
    assert site.wrapper("rollback").code == 0
    assert (site.wrapper("show").out, site.history()[-1]) == (first, (1, "rolled back to version 1", "pinned"))


def test_an_override_governs_the_offers_until_it_is_removed(site):
    html = shop_page(LAMPS, TWO_PRICES)
    site.load(html)
    assert "not a CSS selector" in site.wrapper("override", "price", "small[").err
    site.wrapper("override", "price", "small.trade")
    site.load(html)
    assert site.prices()["Clip lamp"] == "9.60"
    assert "could not be repaired" in site.load(shop_page(LAMPS)).err
    assert site.prices()["Clip lamp"] == "9.60"
    site.wrapper("override", "price", "--remove")
    site.load(html)
    assert site.prices() == LAMPS


def test_the_users_word_says_whether_a_site_is_a_shop(site, serve):
    lamps = serve({"/": shop_page(LAMPS)})
    Path("shops.toml").write_text(f'[[shop]]\nstart = "{lamps.url}"\nis_shop = false\ndelay = 0\ntable = "lamps"')
    site.run("crawl", "--config", "shops.toml", "--db", site.db)
    site.load(FARES)
    assert site.prices() == {}
    assert site.query("SELECT count(*) FROM records_lamps") == [(len(LAMPS),)]
    assert site.query("SELECT count(*) FROM records_site_example") == [(12,)]
    site.run("shop", "set", "site.example", "--shop", "--db", site.db)
    site.load(FARES)
    assert len(site.prices()) == 12


def test_a_known_listing_is_searched_only_when_an_amount_stands_in_a_new_place(site, monkeypatch):
    html, searches, search = two_prices(["{pay}"] * 12), [], findings.find_listing
    site.load(html)
    monkeypatch.setattr(findings, "find_listing", lambda context: searches.append(1) or search(context))
    site.load(two_prices(["{pay}"] * 10 + ["<s>{was}</s> {low}", "{pay}"]))
    assert (site.prices()["Kauri desk lamp"], searches) == ("73.50", [])
    shelf = html.partition("</h1>")[2].replace("desk", "floor").replace("/p/", "/q/")
    site.load(html.replace("</main>", f"<section>{shelf}"))
    assert (len(site.prices()), searches) == (24, [1])


def test_a_correction_holds_on_a_template_of_sales_that_was_learned_before(site):
    plain, sale = (two_prices([layout] * 12) for layout in LAYOUTS["both on sale"])
    site.load(plain)
    site.load(sale, "/sale")
    click(plain, "$50.50").save("w.json")
    site.wrapper("save", "w.json")
    site.load(sale, "/sale")
    assert float(site.query("SELECT min(price) FROM sightings WHERE run_id = 3")[0][0]) == 50.5
    click(plain, "Alder light", "name").save("w.json")
    site.wrapper("save", "w.json")
    site.load(sale, "/sale")
    assert "Birch light" in site.prices()
