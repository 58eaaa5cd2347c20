"""The seller's desk on the dashboard."""

import csv
import io

import pytest
from python_calamine import CalamineWorkbook

from tests.support.selling import GOODS

PLACES = ("", "/new-prices", "/under-map", "/sold-out", "/missing", "/index", "/range")


@pytest.fixture
def desk(seller, open_dashboard, tmp_path):
    seller.rival("Ames", Kettle=43, Toaster="31 out", Grill=60)
    seller.rival("Bolt", Whisk=6, Grill=70)
    return open_dashboard(tmp_path / "webominer.db")


def test_every_report_opens_and_downloads_and_asks_first_for_the_own_shop(desk, dashboard):
    for place in PLACES:
        assert desk.ask("GET", f"/position{place}").status == 200
        assert "your price list" in dashboard.ask("GET", f"/position{place}").text.lower()
    for place in PLACES[1:-1]:
        assert len(list(csv.reader(io.StringIO(desk.ask("GET", f"/position{place}?format=csv").text)))) > 1
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(desk.ask("GET", "/position/workbook").body))
    assert workbook.get_sheet_by_name("New prices").to_python()[0][4] == "Suggested price"
    assert [desk.api(f"/reports/{name}")["total"] for name in ("under-map", "sold-out", "missing")] == [1, 1, 1]
    assert "cannot be &#39;lots&#39;" in desk.ask("GET", "/position/new-prices?undercut=lots").text
    assert desk.ask("GET", "/position/new-prices?format=woocommerce&undercut=1").text.splitlines()[1:] == ["K-1,44.00,"]


def test_a_range_is_previewed_corrected_and_loaded(dashboard, tab, tmp_path):
    from playwright.sync_api import expect

    path = tmp_path / "my list.csv"
    path.write_text(f"Thing;EAN;Price;Buy-in\n<b>Kettle</b>;{GOODS['Kettle'][0]};50,00;30\n")
    tab.goto(f"{dashboard.url}/position/range")

    tab.get_by_label("File").set_input_files(path)
    expect(tab.get_by_role("alert")).to_contain_text("my list.csv has no name column")
    tab.locator("[data-field=name]").select_option("Thing")
    expect(tab.get_by_role("alert")).to_contain_text("Currency")
    tab.locator("[name=currency]").fill("eur")
    tab.locator("[data-field=cost]").select_option("Buy-in")
    tab.locator("[name=currency]").blur()
    expect(tab.locator("#rows td")).to_have_text(["<b>Kettle</b>", "50.00", GOODS["Kettle"][0], "EUR", "30"])
    assert dashboard.api("/shops")["total"] == 0
    tab.get_by_role("button", name="Load the range").click()

    expect(tab.get_by_role("heading", name="Position")).to_be_visible()
    assert [(row["name"], row["cost"]) for row in dashboard.api("/reprice")["items"]] == [("<b>Kettle</b>", "30.00")]


def test_rules_watches_and_the_shops_name_are_changed_on_their_pages(desk, tab):
    from playwright.sync_api import expect

    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto(f"{desk.url}/position/new-prices")
    tab.get_by_text("Write rules").click()
    for text, shown in (("\nending = 0,99", "Your rules, line 2"), ("ending = 0.99", "€44.99")):
        tab.get_by_label("Rules in TOML").fill(text)
        tab.get_by_role("button", name="Save the rules").click()
        expect(tab.locator("body")).to_contain_text(shown)

    tab.goto(f"{desk.url}/watches")
    tab.get_by_role("button", name="Watch my range").click()
    tab.get_by_text("Edit", exact=True).click()
    tab.locator("#watches").get_by_label("Brand").fill("Acme")
    tab.get_by_role("button", name="Save").click()
    expect(tab.locator("#watches")).to_contain_text("Your Acme products")

    tab.goto(f"{desk.url}/shops/1")
    tab.get_by_label("Name", exact=True).fill("Corner Shop")
    tab.get_by_role("button", name="Save").click()
    expect(tab.get_by_role("heading", level=1)).to_contain_text("Corner Shop")
    for place in PLACES:
        tab.goto(f"{desk.url}/position{place}")
        assert tab.evaluate("document.documentElement.scrollWidth") == 390, place
