"""Correcting a preview, in Chromium."""

from playwright.sync_api import expect

from tests.wrappers.test_corrections import LAYOUTS, page


def test_a_price_is_clicked_and_then_the_site_is_called_no_shop(dashboard, serve, tab):
    plain, sale = LAYOUTS["boxes"]
    site = serve({"/": page([plain, plain, sale] * 3 + [plain, plain, "<p class=k>{pay}</p>"])})
    preview = f"{dashboard.url}/previews/{dashboard.api('/previews', url=site.url)['id']}"
    tab.goto(f"{preview}/inspector")
    tab.frame_locator("#page").get_by_role("button", name="$50.50").click()
    tab.get_by_label("Column", exact=True).fill("price")
    tab.get_by_role("button", name="Use it").click()
    expect(tab.get_by_text("cannot be placed")).to_contain_text("Larch desk lamp")
    tab.get_by_text("What a crawl stores").click()
    expect(tab.get_by_label("Offers").get_by_role("row", name="Cedar")).to_contain_text("$56.50")

    tab.goto(preview)
    tab.get_by_role("button", name="This is not a shop").click()
    expect(tab.get_by_role("heading", name="12 records")).to_be_visible()
    tab.get_by_role("button", name="This is a shop").click()
    expect(tab.get_by_role("heading", name="12 products")).to_be_visible()
