"""Pages in Chromium behave as they do in a browser with a network of its own."""

import asyncio
import json
import os

import pytest

from tests.support.crawling import card, goods
from tests.support.server import Reply, redirect
from webominer.fetching import browser as fetching
from webominer.fetching.http import HttpClient
from webominer.fetching.messages import Request

LAMPS = goods("Größe lamp")
LIST = "<main><h1>Lamps</h1><ul>" + "".join(card(*each) for each in LAMPS.items()) + "</ul></main>"
SHELL = '<!doctype html><title>Lamps</title><div id="root"></div><noscript>Please enable JavaScript.</noscript>'


def script(code):
    return Reply(code, headers={"Content-Type": "text/javascript"})


def result_of(server, expression):
    async def evaluate():
        async with HttpClient([server.url]) as client, fetching.Browser() as browser:
            page = await client.fetch(Request(f"{server.url}/"))
            async with browser.open(page.body.decode(), page.url, client.network) as tab:
                return await asyncio.wait_for(tab.page.evaluate(expression), 60)

    return asyncio.run(evaluate())


def test_scripts_and_the_server_see_each_others_cookies(chromium, serve):
    def setting(cookie):
        return Reply("<p>Hello", headers={"Set-Cookie": cookie})

    cookies = {"/": "token=a%3D", "/hidden": "sid=1; HttpOnly", "/new": "token=b", "/end": "token=; Max-Age=0"}
    server = serve({path: setting(cookie) for path, cookie in cookies.items()})
    steps = """async () => {
      const seen = [document.cookie];
      for (const path of ["/hidden", "/new"]) seen.push(await fetch(path).then(() => document.cookie));
      document.cookie = "token=mine";
      await fetch("/end");
      return [...seen, document.cookie];
    }"""
    assert result_of(server, steps) == ["token=a%3D", "token=a%3D", "token=b", ""]
    assert sorted(server.log[-1].headers["Cookie"].split("; ")) == ["sid=1", "token=mine"]


def test_after_a_redirect_relative_addresses_follow_the_new_one(chromium, serve):
    css = {"Content-Type": "text/css"}
    server = serve(
        {
            "/": '<link rel="stylesheet" href="/site.css"><script src="/old.js"></script><p>Hello',
            "/old.js": redirect("/v2/new.js"),
            "/v2/new.js": script('window.URL = null; window.load = () => import("./data.js");'),
            "/site.css": redirect("/v2/site.css"),
            "/v2/site.css": Reply('@import "more.css";', headers=css),
            "/v2/more.css": Reply("p { order: 7 }", headers=css),
            "/app.js": redirect("/v2/app.js"),
            "/v2/app.js": script('export { price } from "./data.js";'),
            "/v2/data.js": script("export const price = 12;"),
        }
    )
    found = "async () => [(await import('/app.js')).price, getComputedStyle(document.querySelector('p')).order]"
    assert result_of(server, found) == [12, "7"]
    assert server.targets.count("/v2/app.js") == 1
    assert result_of(server, "async () => (await load()).price") == 12


def test_a_windows_1252_shop_with_an_xsrf_token_is_mined(chromium, serve, crawler):
    code = f"""const größe = {json.dumps(LIST, ensure_ascii=False)};
        fetch("/api", {{ headers: {{ "X-Token": document.cookie }} }}).then((r) => r.ok && (root.innerHTML = größe));"""
    headers = {"Content-Type": "text/html; charset=windows-1252", "Set-Cookie": "XSRF=7"}
    server = serve(
        {
            "/": Reply(SHELL + '<script src="/app.js"></script>', headers=headers),
            "/app.js": script(code.encode("cp1252")),
            "/api": lambda asked: Reply(status=200 if asked.headers["X-Token"] == "XSRF=7" else 403),
        }
    )
    crawler(server.url)
    assert crawler.prices() == LAMPS
    server.pages["/api"] = Reply(status=403)
    message = crawler(server.url).message
    assert ("/api answered 403" in message, "robots.txt" in message) == (True, False)


@pytest.mark.parametrize(("user", "has_sandbox", "tried"), [(0, True, 0), (1000, True, 1), (1000, False, 1)])
def test_the_sandbox_is_used_where_it_can_be_and_else_missed_aloud(monkeypatch, caplog, user, has_sandbox, tried):
    from playwright.async_api import Error

    asked = []

    class Driver:
        """A stand-in, since no test can choose what the system allows."""

        chromium = property(lambda self: self)

        async def launch(self, chromium_sandbox, **_):
            asked.append(chromium_sandbox)
            if chromium_sandbox and not has_sandbox:
                raise Error("No usable sandbox!")

    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setattr("sys.platform", "linux")
    fetching._warn_once.cache_clear()
    asyncio.run(fetching._launch(Driver(), "chromium"))
    assert (asked.count(True), asked[-1]) == (tried, bool(user) and has_sandbox)
    assert ("without its sandbox" in caplog.text) != asked[-1]
