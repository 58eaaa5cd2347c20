"""What people do with the dashboard, in Chromium."""

import re
import wave
from io import BytesIO

from playwright.sync_api import expect

from tests.support import lists
from tests.support.comparing import crawled, groups
from tests.support.maze import Maze
from tests.support.server import Reply
from tests.support.stocking import item, stored_offers
from webominer.demo.past import add_past
from webominer.model.times import now
from webominer.warehouse.products.rulings import Doubt, replace_doubts

LAMPS = ("Alder desk lamp", "Brook floor lamp", "Cairn wall lamp", "Dune reading lamp", "Ember night lamp")


def click(tab, name):
    tab.get_by_role("button", name=name, exact=True).first.click()


def preview(tab, address):
    tab.get_by_label("A shop's address").fill(address)
    tab.keyboard.press("Enter")


def start_crawl(tab, delay=0):
    tab.get_by_text("More settings").click()
    tab.get_by_label("Seconds between requests").fill(str(delay))
    click(tab, "Start the crawl")
    tab.wait_for_url("**/shops")


def test_from_an_empty_warehouse_to_a_chart_and_a_watch(dashboard, tab, shops):
    tab.goto(dashboard.url)
    for shop in shops[:2]:
        preview(tab, shop.url)
        expect(tab.get_by_text("This is the first list found from your address.")).to_be_visible()
        assert tab.locator(".rows .name").first.inner_text() in {listing.name for listing in shop.listings.values()}
        start_crawl(tab)
    expect(tab.locator(".crawl[data-status=finished]")).to_have_count(2)
    expect(tab.get_by_role("cell", name="Every day")).to_have_count(2)
    assert len(stored_offers(dashboard.warehouse)) == sum(len(shop.listings) for shop in shops[:2])

    for shop in shops[:2]:
        shop.name = shop.url.split("/")[2]
        add_past(dashboard.warehouse, shop, now())
    prices = [f"${shop.listings['S17D310'].price}" for shop in shops[:2]]
    tab.keyboard.press("/")
    tab.keyboard.type("samsung s17d310\n")
    expect(tab.locator(".result .prices b")).to_have_text(sorted(prices))
    expect(tab.locator(".result .best")).to_contain_text(min(prices))

    tab.locator(".result h2 a").click()
    expect(tab.get_by_label("Advice")).to_contain_text("It was cheaper on")
    assert sorted(tab.locator("#readout b").all_inner_texts()) == sorted(prices)
    today = tab.locator("#readout time").inner_text()
    click(tab, "3M")
    assert tab.url.endswith("?range=3m")
    tab.locator("#chart .u-over").hover(position={"x": 40, "y": 40})
    expect(tab.locator("#readout time")).not_to_have_text(today)
    tab.locator("#chart").press("End")
    expect(tab.locator("#readout time")).to_have_text(today)
    tab.keyboard.press("ArrowLeft")
    expect(tab.locator("#readout time")).not_to_have_text(today)

    click(tab, "Watch")
    expect(tab.get_by_role("alert")).to_contain_text("A watch needs a condition")
    tab.get_by_label("Target price").fill("999")
    tab.keyboard.press("Enter")
    expect(tab.locator("#watches")).to_contain_text("at or below $999.00")
    tab.get_by_role("link", name="Home").click()
    expect(tab.get_by_text("within your target of $999.00")).to_be_visible()


def test_a_crawl_shows_its_progress_and_can_be_stopped(dashboard, tab, serve):
    tab.goto(f"{dashboard.url}/shops")
    preview(tab, f"{serve(Maze(10_000, sitemap=False)).url}/all")
    start_crawl(tab, delay=0.2)
    expect(tab.locator("[data-field=offers]")).to_have_text(re.compile("[1-9]"))
    click(tab, "Stop")
    expect(tab.locator(".crawl")).to_contain_text("Stopped on request.")
    assert 0 < len(stored_offers(dashboard.warehouse)) < 10_000


def test_a_wrapper_corrected_by_clicking_reads_the_next_crawl(dashboard, tab, serve):
    cards = (
        f'<li><a href="/p/{at}"><img src="/{at}.jpg"><h3>{name}</h3></a><p class="price">${50 + at}.00</p>'
        f'<p class="club">Members pay <b>${40 + at}.00</b></p><p class="code">Made in year {1990 + at} by us</p></li>'
        for at, name in enumerate(LAMPS)
    )
    menu = "".join(f'<a href="/{word}">{word}</a> ' for word in ("Home", "Lamps", "Desks", "Rugs", "Help"))
    site = serve({"/": f"<header><nav>{menu}</nav></header><main><h1>Lamps</h1><ul>{''.join(cards)}</ul></main>"})
    tab.goto(dashboard.url)
    preview(tab, site.url)
    tab.get_by_role("link", name="Inspect and correct").click()
    page, table = tab.frame_locator("#page"), tab.locator("#extracted")
    expect(page.locator("[data-tuple=region] [data-tuple=product]")).to_have_count(5)
    expect(page.locator("[data-zone=header] [data-tuple=list]")).to_contain_text("Desks")
    expect(table.locator("header")).to_contain_text("$50.00")

    page.get_by_text("$41.00").click()
    tab.get_by_label("Column", exact=True).fill("price")
    click(tab, "Use it")
    expect(table.locator("header")).to_contain_text("$40.00")

    page.get_by_text("$41.00").press("ArrowDown")
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Value")).to_have_value(re.compile("1991"))
    tab.get_by_label("Value").fill("1991")
    tab.get_by_label("Column", exact=True).fill("made")
    tab.keyboard.press("Enter")
    expect(table.get_by_role("cell", name="1994", exact=True)).to_be_visible()

    tab.get_by_label("Rename made").fill("year")
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Rename year")).to_be_visible()
    click(tab, "Drop year")
    expect(tab.get_by_label("Rename year")).to_have_count(0)
    click(tab, "Undo")
    expect(tab.get_by_label("Rename year")).to_be_visible()
    click(tab, "Save the wrapper")
    tab.get_by_role("link", name="Go on to the crawl").click()
    start_crawl(tab)
    dashboard.ended_crawls()
    assert [offer.price for offer in stored_offers(dashboard.warehouse)] == [40, 41, 42, 43, 44]
    [stored] = dashboard.api("/records")["items"]
    assert "year" in stored["columns"]


def test_filters_and_order_make_an_address_to_share(dashboard, tab):
    crawled(dashboard.warehouse, 0, "a.example", *(item(name, 10 * at) for at, name in enumerate(LAMPS, 1)))
    tab.goto(f"{dashboard.url}/search?q=lamp")
    tab.get_by_label("Highest price").fill("25")
    tab.get_by_label("Sort by").select_option("price-desc")
    expect(tab.locator(".result h2")).to_have_text([LAMPS[1], LAMPS[0]])
    assert tab.url == f"{dashboard.url}/search?sort=price-desc&q=lamp&max_price=25"
    expect(tab.get_by_label("Sort by")).to_be_focused()
    with tab.expect_download() as started:
        tab.get_by_role("link", name="CSV").click()
    assert len(started.value.path().read_text().splitlines()) == 3


def test_matches_and_held_prices_are_settled_with_a_click(dashboard, tab):
    warehouse = dashboard.warehouse
    for number, price in enumerate((200, 2)):
        crawled(warehouse, number, "a.example", item(LAMPS[0], price))
    crawled(warehouse, 1, "b.example", item("Zephyr light", 190))
    with warehouse.write() as connection:
        replace_doubts(connection, [1], [Doubt(1, 2, 0.45)])
    tab.goto(f"{dashboard.url}/held-prices")
    click(tab, "Accept")
    expect(tab.get_by_text("No price is held")).to_be_visible()
    assert stored_offers(warehouse)[0].price == 2
    tab.get_by_role("link", name="Doubtful matches").click()
    click(tab, "Same")
    expect(tab.get_by_text("No match is in doubt")).to_be_visible()
    assert groups(warehouse) == [["a.example", "b.example"]]

    tab.get_by_role("link", name="Your rulings").click()
    tab.get_by_role("row", name="Accepted").get_by_role("button", name="Undo").click()
    expect(tab.get_by_role("link", name="Held prices")).to_contain_text("1")

    tab.goto(f"{dashboard.url}/products/1")
    tab.get_by_label("Zephyr light").check()
    click(tab, "Split off")
    expect(tab.locator(".hero")).to_contain_text("1 offer")
    tab.get_by_label("Is the same product listed apart?").fill("zephyr")
    click(tab, "Find")
    click(tab, "Merge")
    expect(tab.locator(".hero")).to_contain_text("2 offers")


def test_records_sort_filter_and_play(dashboard, tab, serve):
    sound = BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(4000))
    songs = {"River song": 9, "Hill air": 120, "Sea song": 33, "Road reel": 7, "Town waltz": 48}
    rows = "".join(f'<tr><td>{name}<td>{plays}<td><audio src="/{plays}.wav"></audio>' for name, plays in songs.items())
    page = f"<h1>Songs</h1><table><tr><th>Title<th>Plays<th>Listen{rows}</table>"
    site = serve({"/": page, "/33.wav": Reply(sound.getvalue(), headers={"Content-Type": "audio/wav"})})
    dashboard.api("/crawls", url=site.url, delay=0)
    dashboard.ended_crawls()
    tab.goto(f"{dashboard.url}/records")
    tab.locator("main h2 a").click()
    for first in ("Road reel", "Hill air"):
        tab.get_by_role("link", name="plays").click()
        expect(tab.locator("tbody td").first).to_have_text(first)
    tab.get_by_label("Filter by title").fill("SONG")
    tab.keyboard.press("Enter")
    expect(tab.locator("tbody td:first-child")).to_have_text(["Sea song", "River song"])
    assert tab.locator("audio").first.evaluate("async audio => (await audio.play(), audio.duration)") == 0.5


def test_the_column_of_an_example_is_scrolled_into_view(tab, dashboard, serve):
    rows = [[f"Remark {column} about lamp {row}" for column in "ABCDEFGHIJKL"] for row in range(5)]
    site = serve({"/": lists.page(lists.table([f"Heading {column}" for column in "ABCDEFGHIJKL"], rows))})
    tab.goto(f"{dashboard.url}/previews/{dashboard.api('/previews', url=site.url)['id']}/inspector")
    expect(tab.get_by_label("Rename heading_l")).not_to_be_in_viewport()

    tab.frame_locator("#page").get_by_role("button", name="Remark L about lamp 1").click()
    tab.get_by_label("Column", exact=True).fill("verdict")
    click(tab, "Use it")

    expect(tab.get_by_label("Rename verdict")).to_be_in_viewport(ratio=1)
