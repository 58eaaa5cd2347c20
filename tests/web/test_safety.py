"""Who is let in, and that nothing from a mined page runs or leaks."""

import pytest
from playwright.sync_api import expect

from tests.support.comparing import crawled
from tests.support.dashboard import running_dashboard
from tests.support.stocking import item
from webominer.web.access import is_loopback

TOKEN = "open sesame"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
SCRIPT = "</script><script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    with running_dashboard(tmp_path_factory.mktemp("local") / "w.db") as client:
        yield client


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with running_dashboard(tmp_path_factory.mktemp("shared") / "w.db", token=TOKEN) as client:
        yield client


def test_only_this_machines_interfaces_count_as_loopback():
    assert all(map(is_loopback, ("127.0.0.1", "::1", "LOCALHOST")))
    assert not any(map(is_loopback, ("0.0.0.0", "::", "", "192.0.2.1", "localhost.example")))


@pytest.mark.parametrize("host", ["other.example", "127.0.0.1.other.example", "other.example@localhost", "[", ""])
def test_another_name_for_this_machine_is_refused(local, host):
    assert local.ask("GET", "/api/v1/shops", headers={"Host": host}).status == 403
    assert local.ask("GET", "/api/v1/shops", headers={"Host": "localhost:9"}).status == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Referer": "https://other.example/page"},
    ],
)
def test_a_change_from_another_site_is_refused(local, shared, headers):
    assert local.ask("DELETE", "/api/v1/watches/1", headers=headers).status == 403
    assert shared.ask("DELETE", "/api/v1/watches/1", headers=headers | BEARER).status == 403
    assert local.ask("DELETE", "/api/v1/watches/1", headers={"Origin": local.url}).status == 404


def test_a_token_is_needed_everywhere(shared):
    for path in ("/", "/docs", "/openapi.json", "/api/v1/products", "/search?format=csv", "/?token=wrong", "/?token="):
        assert shared.ask("GET", path).status == 401
    assert shared.ask("GET", "/api/v1/products", headers={"Authorization": "Bearer wröng"}).status == 401
    assert shared.ask("GET", "/api/v1/products", headers=BEARER).status == 200


def test_the_token_is_typed_once_and_leaves_the_address(shared, tab):
    tab.goto(f"{shared.url}/shops")
    tab.get_by_label("Token").fill(TOKEN)
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading", name="Add a shop")).to_be_visible()
    [cookie] = tab.context.cookies()
    assert (tab.url, cookie["httpOnly"], "sesame" in cookie["value"]) == (f"{shared.url}/shops", True, False)


def test_a_shared_dashboard_is_not_aimed_at_private_addresses(shared, serve):
    site = serve({"/": "<h1>Intranet</h1>"})
    for url in (site.url, site.url.replace("127.0.0.1", "localhost")):
        assert shared.ask("POST", "/api/v1/previews", {"url": url}, BEARER).status == 403
    watch = {"product_id": 1, "new_low": True, "notify": [f"json://{site.host}/"]}
    assert shared.ask("POST", "/api/v1/watches", watch, BEARER).status == 403
    assert shared.ask("POST", "/api/v1/crawls", {"url": site.url}, BEARER).status == 403
    assert not site.log


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "/watches", {"product_id": 1, "new_low": True}),
        ("POST", "/watches/range", {"undercut": True}),
        ("PATCH", "/watches/1", {}),
        ("PUT", "/lists/1/watch", {"below": 5}),
        ("POST", "/subscriptions", {}),
        ("POST", "/reports/mail", {}),
    ],
)
def test_an_address_given_over_http_cannot_name_a_variable(local, webhook, monkeypatch, method, path, body):
    monkeypatch.setenv("HOOK_PASSWORD", "made up")
    notify = [webhook.url, webhook.url.replace("secret", "${HOOK_PASSWORD}")]
    answer = local.ask(method, f"/api/v1{path}", body | {"notify": notify})
    assert (answer.status, "cannot name a variable" in answer.json["detail"], webhook.received) == (422, True, [])


def test_a_preview_reads_no_file(local, tmp_path):
    (page := tmp_path / "page.html").write_text("<h1>Private</h1>")
    for url in (str(page), page.as_uri(), "-", "", " "):
        answer = local.ask("POST", "/api/v1/previews", {"url": url})
        assert (answer.status, "is not a web address" in answer.json["detail"]) == (422, True)


def test_names_and_links_stay_text_and_photos_get_no_referrer(dashboard, tab, serve):
    photos = serve({})
    for number, price in enumerate((20, 15)):
        crawled(
            dashboard.warehouse, number, SCRIPT, item(SCRIPT, price, url="javascript:alert(3)", image=f"{photos.url}/p")
        )
    dashboard.api("/watches", product_id=1, below=99)
    dashboard.api("/shops/1", "PATCH", own=True)
    for path in ("/?since=99y", "/search", "/products/1", "/changes?since=99y", "/watches", "/position", "/shops/1"):
        tab.goto(dashboard.url + path, wait_until="networkidle" if path == "/search" else "load")
        expect(tab.locator("main")).to_contain_text(SCRIPT)
        assert not tab.locator("[href^=javascript], [onerror], main script:not([type])").count()
    assert photos.log
    assert not any(asked.headers["Referer"] for asked in photos.log)


def test_a_mined_pages_scripts_never_run(dashboard, tab, serve):
    cards = "".join(
        f'<li onclick="fetch(`/ran`)"><a href="javascript:fetch(`/ran`)">Lamp number {at}</a> <b>${at}9.00</b>'
        f'<img src="/{at}.jpg" onerror="fetch(`/ran`)">'
        for at in range(1, 6)
    )
    site = serve({"/": f"<script src='/ran'></script><iframe src='/ran'></iframe><ul>{cards}</ul>"})
    address = f"/previews/{dashboard.api('/previews', url=site.url)['id']}"
    tab.goto(f"{dashboard.url}{address}/inspector")
    tab.frame_locator("#page").get_by_role("button", name="Lamp number 2").click()
    expect(tab.get_by_label("Value")).to_have_value("Lamp number 2")
    assert "/ran" not in site.targets
    assert tab.locator("#page").get_attribute("sandbox") == "allow-same-origin"
    assert dashboard.ask("GET", f"{address}/page").headers["Content-Security-Policy"].startswith("sandbox ")
