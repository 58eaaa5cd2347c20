import json
from base64 import b64encode
from urllib.parse import parse_qsl

import pytest

from tests.support.crawling import goods, html_page, list_page
from tests.support.server import Reply, redirect
from webominer.crawler import Site

LAMPS, CHAIRS = goods("lamp"), goods("chair")
SECRET = "s3cr3t-w0rd"


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("SHOP_SECRET", SECRET)


@pytest.mark.parametrize("shop_number", range(3))
def test_the_search_form_of_each_demo_shop_is_found_and_submitted(shops, crawler, shop_number):
    shop = shops[shop_number]
    assert crawler.command(shop.url, "--search", "dell", "--delay", 0).code == 0
    assert crawler.prices().keys() == {each.name for each in shop.listings.values() if "Dell" in each.name}
    assert {offer["category"] for offer in crawler.export()} == {None}


def test_a_posted_search_keeps_hidden_fields_and_follows_paging_but_no_other_form_is_sent(serve, crawler):
    forms = """<form method="post" action="/news"><input name="address" placeholder="Newsletter"></form>
        <form method="post" action="/find"><input type="hidden" name="token" value="a&amp;b"><input name="words">
        <button>Search</button></form>"""
    pages = {"/": html_page("Welcome", forms), "/find": list_page(LAMPS, "/found?page=2", ["/desks"])}
    server = serve(pages | {"/found": list_page(CHAIRS)})
    crawler(server.url, search="oak & elm", audit=0)
    assert [(asked.method, asked.path) for asked in server.log[2:]] == [("POST", "/find"), ("GET", "/found")]
    assert parse_qsl(server.log[2].body.decode()) == [("token", "a&b"), ("words", "oak & elm")]
    assert crawler.prices() == LAMPS | CHAIRS


def test_a_page_without_a_search_form_is_an_error(serve, crawler):
    result = crawler.command(serve({"/": list_page(LAMPS)}).url, "--search", "lamp", "--delay", 0)
    assert (result.code, crawler.export()) == (1, [])
    assert "has no search form" in result.err


def test_a_rule_is_sent_once_for_each_combination_of_its_parameters(serve, crawler):
    server = serve({"/api": lambda asked: list_page(goods(json.loads(asked.body)["filter"]["kind"]))})
    rule = {
        "name": "by kind",
        "url": server.url + "/api?town={town}",
        "params": {"kind": ["lamp", "chair"], "town": "A&B"},
        "json_body": {"filter": {"kind": "{kind}"}, "size": 50},
        "headers": {"x-api-key": "${SHOP_SECRET}"},
    }
    report = crawler(Site(rule=[rule]), audit=0)
    assert (report.lists, crawler.prices()) == (2, LAMPS | CHAIRS)
    sent = {(asked.method, asked.query["town"], asked.headers["X-Api-Key"]) for asked in server.log[1:]}
    assert sent == {("POST", "A&B", SECRET)}


def test_a_rule_can_read_a_json_answer(serve, crawler):
    items = [
        {"name": name, "price": price, "url": f"/item/{price}", "currency": "USD"} for name, price in LAMPS.items()
    ]
    server = serve({"/api": Reply(json.dumps({"products": items}), headers={"Content-Type": "application/json"})})
    crawler(Site(rule=[{"name": "all", "url": f"{server.url}/api"}]))
    assert crawler.prices() == LAMPS


def test_a_login_rule_earns_the_cookie_that_the_lists_need(serve, crawler):
    def login(asked):
        is_right = dict(parse_qsl(asked.body.decode())) == {"password": SECRET}
        return Reply(headers={"Set-Cookie": "member=yes"}) if is_right else Reply(status=405)

    def members_only(asked):
        return list_page(LAMPS) if asked.headers["Cookie"] == "member=yes; store=7" else Reply(status=401)

    server = serve({"/login": login, "/": members_only})
    rule = {"name": "login", "login": True, "url": f"{server.url}/login", "form": {"password": "${SHOP_SECRET}"}}
    crawler(Site(start=server.url, rule=[rule], cookies={"store": 7}))
    assert crawler.prices() == LAMPS


def test_secrets_are_neither_stored_nor_shown_nor_sent_to_another_host(serve, crawler, tmp_path):
    other = serve({"/": list_page(CHAIRS)})
    server = serve({"/": list_page(LAMPS), "/moved": redirect(other.url, 307)})
    (tmp_path / "shops.toml").write_text(
        f"""[[shop]]\nstart = ["{server.url}/", "{server.url}/moved"]\ndelay = 0
        headers = {{ X-Key = "${{SHOP_SECRET}}" }}\nauth = {{ user = "me", password = "${{SHOP_SECRET}}" }}"""
    )
    result = crawler.command("--warc", "pages.warc", "--mirror", "mirror")
    basic = b64encode(f"me:{SECRET}".encode()).decode()
    assert {asked.headers["Authorization"] for asked in server.log} == {f"Basic {basic}"}
    assert (other.log, "private address" in result.err) == ([], True)
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert not any(text in result.err or text.encode() in written for text in (SECRET, basic))


def test_a_missing_secret_is_named(serve, crawler):
    server = serve({})
    report = crawler(Site(start=server.url, auth={"token": "${NO_SUCH_TOKEN}"}))
    assert (report.status, server.log) == ("failed", [])
    assert "NO_SUCH_TOKEN is not set" in report.message
