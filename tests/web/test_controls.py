"""The dashboard never misleads: its controls, figures and files agree with its rows. In Chromium."""

import csv
import json
import shlex
from datetime import timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import lists
from tests.support.server import Reply
from tests.support.stocking import item, stored_offers, visit
from webominer.api.loading import load_prices
from webominer.api.runs import match_and_alert
from webominer.model.times import now
from webominer.warehouse.products.rulings import Doubt, replace_doubts
from webominer.warehouse.runs.lifecycle import begin_run
from webominer.warehouse.shops import ensure_shop

NAMES = ("Alder desk lamp", "Brook oak stool", "Cairn wool rug")


def seen(dashboard, days_ago, shop, *products):
    match_and_alert(
        dashboard.warehouse, [visit(dashboard.warehouse, now() - timedelta(days_ago), *products, shop=shop)]
    )


def goods(*prices, **fields):
    return [item(name, price, **fields) for name, price in zip(NAMES, prices, strict=False)]


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def slow_double_click(tab, target, gone):
    """The second click comes when the first has had its effect."""
    expect(target).to_be_enabled()
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    tab.clock.install()
    tab.clock.pause_at(now() + timedelta(seconds=30))
    tab.mouse.click(box["x"] + 5, box["y"] + 5)
    expect(gone).to_have_count(0)
    tab.mouse.click(box["x"] + 5, box["y"] + 5)
    tab.clock.resume()


def test_searching(dashboard, tab):
    seen(dashboard, 40, "old.example", *goods(5))
    seen(dashboard, 0, "one.example", *goods(150, 250))
    tab.goto(f"{dashboard.url}/search")
    expect(tab.locator(".prices li", has_text="old.example")).to_contain_text("Last seen")

    tab.get_by_label("Sort by").select_option("price-desc")
    tab.wait_for_url("**sort=price-desc")
    tab.get_by_label("old.example").check()
    tab.wait_for_url("**shop=old.example*")
    tab.go_back()
    expect(tab.get_by_label("old.example")).not_to_be_checked()
    expect(tab.get_by_label("Sort by")).to_have_value("price-desc")

    for low, high, field in (("", "$200", "Highest price"), ("300", "200", "Lowest price")):
        tab.goto(f"{dashboard.url}/search?min_price={low}&max_price={high}")
        expect(tab.locator("[aria-invalid]")).to_have_accessible_name(field)
        expect(tab.get_by_label("Highest price")).to_have_value(high)
    tab.goto(f"{dashboard.url}/search?q=$100-$200")
    expect(tab.locator(".result h2")).to_have_text([NAMES[0]])


def test_the_advice_is_on_an_offer_that_the_filters_show(dashboard, tab):
    usual = {now() - timedelta(days_ago): goods(100) for days_ago in range(90, 0, -3)}
    load_prices(dashboard.warehouse, "one.example", "test", usual)
    seen(dashboard, 0, "one.example", *goods(75))
    seen(dashboard, 0, "two.example", *goods(130))

    tab.goto(f"{dashboard.url}/search")
    expect(tab.get_by_text("Good time to buy")).to_be_visible()
    tab.goto(f"{dashboard.url}/search?min_price=120")
    expect(tab.locator(".prices li")).to_contain_text(["two.example"])
    expect(tab.get_by_text("Good time to buy")).to_have_count(0)


def test_a_products_figures_follow_the_period_and_its_watches_can_be_put_back(dashboard, tab, serve):
    for days_ago, price in ((62, 80), (60, 80), (58, 60), (6, 50), (3, 50), (0, 50)):
        seen(dashboard, days_ago, "one.example", *goods(price))
    seen(dashboard, 0, "two.example", *goods(90))
    tab.goto(f"{dashboard.url}/products/1")
    highest = tab.locator("#statistics div", has_text="Highest best price")
    expect(highest).to_contain_text("$80.00")
    button(tab, "1M").click()
    expect(highest).to_contain_text("$50.00")
    assert "80.00" not in dashboard.ask("GET", tab.get_by_role("link", name="CSV").get_attribute("href")).text

    target, hook = tab.get_by_label("Target price"), serve({})
    target.fill("$20")
    button(tab, "Watch").click()
    expect(target).to_have_attribute("aria-invalid", "true")
    target.fill("20")
    tab.get_by_label("Any new low").check()
    tab.get_by_label("Send alerts to").fill(f"{hook.url}/a, {hook.url}/b")
    button(tab, "Watch").click()
    expect(button(tab, "Remove")).to_have_count(2)
    before = dashboard.api("/watches")["items"]
    assert [len(watch["notify"]) for watch in before] == [2, 2]

    slow_double_click(tab, button(tab, "Remove").first, tab.get_by_text("at or below"))
    button(tab, "Undo").click()
    expect(tab.get_by_text("It is undone.")).to_be_visible()
    assert dashboard.api("/watches")["items"] == before


def test_the_queues_keep_the_focus_and_take_keys(dashboard, tab):
    seen(dashboard, 1, "one.example", *goods(50, 60, 70))
    seen(dashboard, 0, "one.example", *goods("0.5", "0.7", 7000))
    tab.goto(f"{dashboard.url}/held-prices")
    for key, left in (("r", 2), ("j", 2), ("a", 1), ("u", 2)):
        tab.keyboard.press(key)
        expect(button(tab, "Accept")).to_have_count(left)
        expect(tab.locator(".toast")).not_to_be_empty()
    assert [price["ruling"] for price in dashboard.api("/price-rulings")["items"]] == ["rejected"]

    one, *others = (offer.id for offer in stored_offers(dashboard.warehouse))
    with dashboard.warehouse.write() as connection:
        replace_doubts(connection, [one], [Doubt(one, other, 0.4) for other in others])
    tab.goto(f"{dashboard.url}/doubtful-matches")
    button(tab, "Different").first.press("Enter")
    expect(button(tab, "Different")).to_have_count(1)
    expect(button(tab, "Different")).to_be_focused()


def test_changes_say_what_happened_in_the_period(dashboard, tab):
    seen(dashboard, 3, "one.example", *goods(100, 100))
    seen(dashboard, 2, "one.example", *goods(80, 120))
    seen(dashboard, 1, "one.example", *goods(70, 110, availability="OutOfStock"))

    tab.goto(dashboard.url)
    drops = tab.locator("section", has_text="Biggest drops").locator("li")
    expect(drops).to_have_count(1)
    for text in ("$100.00", "$70.00", "−30%", "Sold out"):
        expect(drops).to_contain_text(text)

    tab.goto(f"{dashboard.url}/changes?kind=price_drop")
    expect(tab.locator("tbody tr")).to_have_count(3)
    tab.get_by_role("link", name="Last crawl").click()
    expect(tab.locator("tbody [data-label=After]")).to_have_text(["$70.00", "$110.00"])


def test_a_shops_crawl_settings_are_shown_and_cleared_and_its_crawls_go_with_it(dashboard, tab, serve):
    lamps = serve({"/": lists.shop_page(lists.LAMPS), "/robots.txt": Reply("User-agent: *\nDisallow: /secret")})
    assert "robots.txt" in dashboard.ask("POST", "/api/v1/previews", {"url": f"{lamps.url}/secret"}).json["detail"]
    assert "/secret" not in lamps.targets
    dashboard.api("/crawls", url=lamps.url, max_pages=7, delay=0, every="1d")
    dashboard.ended_crawls()

    tab.goto(f"{dashboard.url}/shops/1")
    expect(tab.get_by_label("Most pages")).to_have_value("7")
    expect(tab.get_by_text("Its next crawl is due")).to_be_visible()
    tab.get_by_label("Most pages").fill("")
    button(tab, "Save").click()
    expect(tab.get_by_text("The settings are saved.")).to_be_visible()
    assert "max_pages" not in dashboard.api("/shops/1")["crawl"]

    dashboard.api("/crawls", url=lamps.url, every=None)  # as the schedule would, behind the page's back
    expect(tab.locator("[aria-label=Runs] tbody tr")).to_have_count(2)
    assert len(dashboard.ended_crawls()) == 1
    assert not dashboard.api("/shops/1")["scheduled"]

    with dashboard.warehouse.write() as connection:
        begin_run(connection, ensure_shop(connection, dashboard.api("/shops/1")["settings"]["name"]), "crawl")
    tab.reload()
    expect(tab.locator("[data-label=Outcome]").first).to_have_text("Interrupted")
    dashboard.api("/shops/1", "DELETE")
    assert dashboard.api("/crawls")["items"] == []


def test_records_are_filtered_and_saved_as_they_are_shown(dashboard, tab, serve):
    site = serve({"/": lists.flight_table()})
    dashboard.api("/crawls", url=site.url, delay=0)
    dashboard.ended_crawls()
    tab.goto(f"{dashboard.url}/shops")
    expect(tab.locator(".crawl")).to_contain_text("Rows4")
    tab.get_by_role("link", name="See records").click()
    tab.get_by_label("The table's name").fill("航班")
    button(tab, "Rename").click()
    expect(tab.locator("h1")).to_have_text("航班")

    for column, typed, count in (
        ("duration", "4:35", 1),
        ("price", "189.00", 1),
        ("price", "100..250", 2),
        ("duration", ">=4:00:00", 2),
    ):
        tab.goto(f"{dashboard.url}/records/航班")
        tab.get_by_label(f"Filter by {column}", exact=True).fill(typed)
        tab.keyboard.press("Enter")
        expect(tab.locator("tbody tr")).to_have_count(count)
    saved = dashboard.ask("GET", tab.get_by_role("link", name="CSV").evaluate("link => link.pathname + link.search"))
    assert [row["duration"] for row in csv.DictReader(saved.text.splitlines())] == ["4:35:00", "5:10:00"]

    dashboard.api("/shops/1", "DELETE")
    assert dashboard.api("/records")["items"] == []


@pytest.mark.parametrize("typed", ["2010", "2009..2010", "2009-2010", "=2010"])
def test_a_list_is_one_column_and_values_are_filtered_on_both_databases(run, db, open_dashboard, typed):
    Path("papers.html").write_text(lists.paper_list())
    run("load", "papers.html", "--url", "https://papers.example/", "--table", "papers", "--db", db)

    saved = open_dashboard(db).ask("GET", f"/records/papers?where=year:{typed}&format=csv").text

    header, *rows = csv.reader(saved.splitlines())
    assert (len(set(header)), len(rows)) == (len(header), 3)
    assert "A. Writer; B. Scribe" in rows[0]


def test_a_column_keeps_a_name_in_its_own_script(run, db):
    Path("papers.html").write_text(
        lists.page(lists.table(["论文", "Conference", "Year"], [(title, *rest) for title, _, *rest in lists.PAPERS]))
    )
    run("load", "papers.html", "--url", "https://papers.example/", "--table", "papers", "--db", db)

    assert lists.query(run, db, "SELECT 论文 FROM records_papers WHERE year = 2008") == [(lists.PAPERS[1][0],)]


def test_signing_in_keeps_the_link_and_a_refused_crawl_leaves_no_trace(open_dashboard, sqlite_db, tab, serve):
    dashboard, lamps = open_dashboard(sqlite_db, token="open"), serve({"/": lists.shop_page(lists.LAMPS)})
    tab.goto(f"{dashboard.url}/search?q=lamp&shop=a&shop=b")
    tab.get_by_label("Token").fill("open")
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(f"{dashboard.url}/search?q=lamp&shop=a&shop=b")
    button(tab, "Sign out").click()
    expect(tab.get_by_label("Token")).to_be_visible()

    with dashboard.warehouse.write() as connection:
        ensure_shop(connection, "Lamps", url=lamps.url)
    refusal = dashboard.ask("POST", "/api/v1/crawls", {"shop_id": 1}, {"Authorization": "Bearer open"})
    assert (refusal.status, dashboard.crawls.all(), lamps.log) == (403, [], [])


def test_the_reference_has_examples_that_work_and_json_amounts_are_plain(dashboard, tab):
    seen(dashboard, 0, "one.example", *goods(50))
    tab.goto(f"{dashboard.url}/docs")
    entry = tab.locator("details", has_text="Add one watch for each condition")
    entry.locator("summary").click()
    expect(entry.locator("dt", has_text="required")).to_have_text(["product_id required"])

    body = json.loads(shlex.split(entry.get_by_label("Example").inner_text())[-1])
    assert dashboard.api("/watches", **body)["items"][0]["threshold"] == "199.99"
    assert dashboard.api("/watches", product_id=1, below="1.299")["items"][0]["threshold"] == "1.299"
    assert dashboard.ask("POST", "/api/v1/watches", {"product_id": 1, "below": True}).status == 422
