import json
from itertools import pairwise

import pytest

from tests.support.crawling import card, goods, list_page
from tests.support.server import Reply

LAMPS = goods("lamp", 30)
CARDS = [card(*each) for each in LAMPS.items()]
SHELL = '<!doctype html><title>Lamps</title><div id="root"></div><noscript>Please enable JavaScript.</noscript>'
LOAD_MORE = """
    root.innerHTML = '<main><h1>Lamps</h1><ul id="grid"></ul><button id="more">Load more</button></main>';
    let page = 0;
    more.onclick = async () => {
      const cards = await (await fetch(`/api?page=${page++}`)).json();
      grid.insertAdjacentHTML("beforeend", cards.join(""));
      more.hidden = page == 3;
    };
    more.onclick();
"""
# Only the rows near the window exist at any moment.
VIRTUAL_LIST = f"""
    const cards = {json.dumps(CARDS)};
    root.innerHTML = '<style>li {{ height: 300px }}</style><ul id="grid" style="box-sizing: border-box"></ul>';
    grid.style.height = `${{cards.length * 300}}px`;
    (window.onscroll = () => {{
      const first = Math.floor(scrollY / 300);
      grid.style.paddingTop = `${{first * 300}}px`;
      grid.innerHTML = cards.slice(first, first + 5).join("");
    }})();
"""


def javascript_shop(script):
    return {
        "/": SHELL + '<script src="/app.js"></script>',
        "/app.js": Reply(script, headers={"Content-Type": "text/javascript"}),
        "/api": lambda asked: json.dumps(CARDS[10 * int(asked.query["page"]) :][:10]),
    }


def test_a_shop_drawn_by_javascript_is_mined_to_the_end_of_load_more_with_the_same_manners(chromium, serve, crawler):
    elsewhere = serve({})
    beacons = f"fetch('/private/beacon'); fetch('{elsewhere.url}/beacon'); new WebSocket('ws://{elsewhere.host}');"
    server = serve(javascript_shop(LOAD_MORE + beacons) | {"/robots.txt": "User-agent: *\nDisallow: /private"})
    report = crawler(server.url, delay=0.05)
    assert (crawler.prices(), report.errors) == (LAMPS, {})
    assert (elsewhere.log, "/private/beacon" in server.targets) == ([], False)
    assert all(later.at - earlier.at >= 0.05 for earlier, later in pairwise(server.log))


def test_records_that_a_virtual_list_removes_are_kept(chromium, serve, run):
    result = run("extract", serve(javascript_shop(VIRTUAL_LIST)).url, "--render", "--format", "json")
    assert [(each["name"], each["price"]) for each in json.loads(result.out)["products"]] == list(LAMPS.items())


def test_a_load_more_that_fails_delists_nothing(chromium, serve, crawler):
    server = serve(javascript_shop(LOAD_MORE) | {"/": list_page(LAMPS)})
    crawler(server.url)
    server.pages = javascript_shop(LOAD_MORE) | {"/api?page=2": Reply(status=403)}
    report = crawler(server.url)
    assert (report.offers, report.gone, report.errors) == (20, 0, {"browser": 1})


@pytest.mark.parametrize(("render", "cure"), [("never", "--render auto"), ("auto", "apt install chromium")])
def test_without_a_browser_a_shell_is_an_error_and_a_plain_page_is_not(serve, crawler, monkeypatch, render, cure):
    monkeypatch.setenv("WEBOMINER_CHROMIUM", "no-such-browser")
    report = crawler(serve(javascript_shop(LOAD_MORE)).url, render=render)
    assert (report.status, cure in report.message) == ("failed", True)
    assert crawler(serve({"/": list_page(LAMPS)}).url, render=render).offers == 30
