from decimal import Decimal

from playwright.sync_api import expect

from tests.support import lists
from tests.support.stocking import item
from webominer.api.loading import load_prices
from webominer.api.shops import change_shop
from webominer.model.times import now
from webominer.search.grouping import group_offers


def test_from_a_sold_out_product_to_a_watched_basket(dashboard, tab):
    warehouse = dashboard.warehouse
    kettles = [item("Acme Kettle 1 l", 30, availability="OutOfStock"), item("Borel Kettle 1 l", 28)]
    north, south = [*kettles, item("Oak Stool", 22)], [item("Oak Stool", 20, url="https://south.example/stool")]
    for shop, products in {"North": north, "South": south}.items():
        load_prices(warehouse, shop, "test", {now(): products})
        change_shop(warehouse, shop, shipping=Decimal(5), free_shipping_from=Decimal(50))
    group_offers(warehouse)

    tab.goto(f"{dashboard.url}/products/1")
    expect(tab.locator("main h2")).to_contain_text(["Alternatives", "Price history"])
    tab.get_by_role("link", name="Borel Kettle 1 l").click()
    tab.get_by_role("button", name="Add to list").click()
    totals = tab.get_by_label("Totals")
    expect(totals).to_contain_text("$33.00")

    tab.get_by_label("Add an item").fill("stool")
    tab.get_by_role("button", name="Add", exact=True).click()
    expect(totals).to_contain_text("$50.00")
    tab.get_by_label("Quantity of Oak Stool").fill("4")
    tab.keyboard.press("Tab")
    expect(totals).to_contain_text("$110.00")
    expect(totals).to_contain_text("Best single shop: North")
    expect(tab.locator('a[href="https://south.example/stool"]')).to_be_visible()

    tab.get_by_label("Target with delivery").fill("120")
    tab.get_by_role("button", name="Watch", exact=True).click()
    expect(tab.get_by_text("Watching for $120.00 or less")).to_be_visible()
    assert [alert["kind"] for alert in dashboard.api("/alerts")["items"]] == ["basket"]

    tab.get_by_role("link", name="Oak Stool").first.click()
    expect(tab.get_by_label("Often chosen with it")).to_contain_text("Borel Kettle 1 l")


def test_finding_and_adding_a_shop(dashboard, tab, serve):
    lamps, papers = serve({"/": lists.shop_page(lists.LAMPS)}), serve({"/": lists.paper_list()})

    tab.goto(f"{dashboard.url}/shops")
    tab.get_by_role("link", name="Find more shops").click()
    tab.get_by_label("What should they sell?").fill("desk lamp")
    tab.get_by_label("Addresses to look at").fill(f"{papers.url} {lamps.url}")
    tab.get_by_role("button", name="Find shops").click()

    expect(tab.locator("tbody .badge")).to_have_text(["Yes", "No"])
    expect(tab.locator("tbody tr").first).to_contain_text("Brass desk lamp · $49.00")
    tab.get_by_role("button", name="Add").click()
    expect(tab.get_by_role("link", name="In your shops")).to_be_visible()
    assert [shop["scheduled"] for shop in dashboard.api("/shops")["items"]] == [True]
