from urllib.parse import parse_qsl

import pytest

from tests.support.crawling import goods, html_page, list_page
from tests.support.server import Reply, redirect
from webominer import Site

GUEST = goods("lamp")
MEMBER = dict.fromkeys(GUEST, "9.50")
FORMS = """
    <form action="/newsletter" method="post"><input name="email"><button>Subscribe</button></form>
    <form action="/join" method="post"><input name="email"><input name="pw" type="password"><input name="town"></form>
    <form action="/session" method="post"><input type="hidden" name="token" value="t&amp;1"><input name="email">
    <input name="pw" type="password"><input type="checkbox" name="stay"><button name="go" value="1">Sign in</button>
    </form>"""
JSON = {"Content-Type": "application/json"}


def shop(serve, refusal):
    def session(asked):
        expected = {"token": "t&1", "go": "1", "email": "me@shop.example", "pw": "right"}
        if dict(parse_qsl(asked.body.decode())) != expected or asked.headers["Cookie"] != "visit=1":
            return refusal
        assert asked.headers["Referer"].endswith("/login")
        return Reply(status=303, headers={"Location": "/", "Set-Cookie": "member=1"})

    def lamps(asked):
        if "member=1" in asked.headers.get("Cookie", ""):
            return list_page(MEMBER, title="Your prices")
        return list_page(GUEST, links=["/login"])

    form = Reply(html_page("Account", FORMS), headers={"Set-Cookie": "visit=1"})
    return serve({"/login": form, "/session": session, "/": lamps})


def site(server, password, **more):
    fields = {"email": "me@shop.example", "pw": password}
    rule = {"name": "sign in", "login": True, "url": f"{server.url}/login", "form": fields, **more}
    return Site(start=server.url, rule=[rule])


@pytest.mark.parametrize("more", [{}, {"logged_in": "your  PRICES"}])
def test_a_login_sends_the_forms_hidden_fields_to_its_action(serve, crawler, more):
    assert crawler(site(shop(serve, Reply(status=403)), "right", **more)).status == "finished"
    assert crawler.prices() == MEMBER


@pytest.mark.parametrize(
    "refusal",
    [
        html_page("Account", FORMS),
        html_page("Konto", "<p>Das Passwort ist leider falsch.</p>"),
        redirect("/login"),
        redirect("/"),
        redirect("/?login_error=1"),
        Reply('{"success": false}', headers=JSON),
        Reply(status=422),
    ],
    ids=["form again", "words", "back", "home", "error page", "json", "status"],
)
def test_a_refused_login_stops_the_shop_and_keeps_its_prices(serve, crawler, refusal):
    server = shop(serve, refusal)
    crawler(site(server, "right"))
    report = crawler(site(server, "hunter2"))
    assert (report.status, crawler.prices()) == ("failed", MEMBER)
    assert report.message.startswith("Could not log in")
    assert ("'sign in'" in report.message, "hunter2" in report.message) == (True, False)


def test_logged_in_decides_where_nothing_else_shows(serve, crawler):
    report = crawler(site(shop(serve, "<p>Thank you.</p>"), "hunter2", logged_in="Your prices"))
    assert (report.status, "'Your prices'" in report.message, crawler.prices()) == ("failed", True, {})


def test_a_form_on_every_page_is_no_refusal_beside_a_way_to_sign_out(serve, crawler):
    server = shop(serve, None)
    server.pages["/"] = list_page(MEMBER, links=["/logout"]) + FORMS
    assert crawler(site(server, "right")).status == "finished"


def test_a_form_cannot_send_the_password_to_another_host(serve, crawler):
    other, server = serve({}), shop(serve, None)
    server.pages["/login"] = html_page("Account", FORMS.replace("/session", f"{other.url}/session"))
    assert (crawler(site(server, "right")).status, other.log) == ("failed", [])
