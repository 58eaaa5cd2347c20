"""Logging in to a shop: its form is fetched for the hidden fields, sent, and the answer checked.

Most sites answer a wrong password with 200, and a crawl that went on as a guest would store the wrong prices.
"""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode, urlsplit

from webominer.document import Document, parse
from webominer.fetching.hosts import host_of, site_of
from webominer.fetching.messages import FetchError, Network, Request, Response
from webominer.fetching.rules import Rule, form_request
from webominer.mining.tuples.forms import read_form
from webominer.model import Form, WebOMinerError
from webominer.vocabulary.login import REFUSAL, SIGN_OUT

_NOT_TYPED = ("hidden", "submit", "image", "checkbox", "radio", "select")


async def log_in(rule: Rule, values: Mapping[str, str], network: Network, start: str | None) -> None:
    """Send a login rule's request, and raise `FetchError` if it was not accepted. `start` is the shop's first page."""
    request, form = rule.request(values), None
    if rule.form is not None:
        with suppress(FetchError):  # the address may take nothing but the POST
            page = await network.fetch(Request(request.url))
            form = _login_form(_document(page), rule.form)
        if form:
            request = _submission(form, page.url, request)
    cookies_before = set(network.cookies())
    answer = await network.fetch(request)
    if answer.status in (400, 401, 422):
        raise _refused(rule, f"the site answered {answer.status_line}", blocked=answer.status == 401)
    answer.raise_for_status()
    if rule.logged_in:
        if _shows(answer, rule.logged_in) or (start and _shows(await network.fetch(Request(start)), rule.logged_in)):
            return
        raise _refused(rule, f"the site does not show {rule.logged_in!r} afterwards")
    if sign := _sign_of_refusal(rule, form, answer, cookies_before, set(network.cookies())):
        raise _refused(rule, sign)


def _document(response: Response) -> Document | None:
    if response.status < 300 and not response.media_type.endswith("json"):
        with suppress(WebOMinerError):
            return parse(response.body, response.url, response.content_type)
    return None


def _forms(document: Document | None) -> list[Form]:
    return [form for node in document.tree.find("form") if (form := read_form(document, node))] if document else []


def _typed_fields(form: Form) -> set[str]:
    return {field.name for field in form.fields if field.name and field.type not in _NOT_TYPED}


def _asks_password(form: Form) -> bool:
    return any(field.type == "password" for field in form.fields)


def _login_form(document: Document | None, names: Collection[str]) -> Form | None:
    """The form that has most of the named fields and fewest others, since one for registering has them too."""

    def fit(form: Form) -> tuple[int, int]:
        return len(_typed_fields(form).intersection(names)), -len(_typed_fields(form))

    forms = [form for form in _forms(document) if fit(form)[0]]
    # A newsletter's form has an "email" too, and must not be sent the password.
    return max((form for form in forms if _asks_password(form) or fit(form)[0] == len(names)), key=fit, default=None)


def _submission(form: Form, page_url: str, given: Request) -> Request:
    """The request that a browser would send, with the `given` request's fields filled in."""
    action = (form.action or page_url).partition("#")[0]
    is_downgrade = given.url.lower().startswith("https:") and not action.lower().startswith("https:")
    if site_of(action) != site_of(given.url) or is_downgrade:
        return given  # the password goes only where the user sent it
    typed = parse_qsl((given.body or b"").decode(), keep_blank_values=True)
    button = next((field for field in form.fields if field.type == "submit"), None)
    untouched = [
        (field.name, field.value or "")
        for field in form.fields
        if field.name and field.name not in dict(typed)
        if field is button or field.type == "hidden" or (field.type not in ("submit", "image") and field.value)
    ]
    request = form_request(action, urlencode([*untouched, *typed]))
    origin = f"{urlsplit(page_url).scheme}://{host_of(page_url)}"
    return replace(request, headers={**request.headers, "Referer": page_url, "Origin": origin})


def _shows(response: Response, text: str) -> bool:
    document = _document(response)
    shown = f"{document.tree.text(0)} {document.html}" if document else response.body.decode(errors="replace")
    return " ".join(text.casefold().split()) in " ".join(shown.casefold().split())


def _sign_of_refusal(
    rule: Rule, sent: Form | None, answer: Response, before: Collection[object], cookies: Collection[object]
) -> str | None:
    """What shows that a login failed, the surest sign first; None when nothing does."""
    document = _document(answer)
    text = document.tree.text(0).lower() if document else ""
    if _is_json_refusal(answer) or re.search(REFUSAL, text):
        return "the site says that it is wrong"
    links = document.links() if document else []
    ways_out = [f"{link.text} {link.url}" for link in links] + [form.action or "" for form in _forms(document)]
    if any(re.search(SIGN_OUT, way.lower()) for way in ways_out):
        return None
    again = _login_form(document, rule.form or ())
    if again and _asks_password(again) and (not sent or _typed_fields(again) == _typed_fields(sent)):
        return "the site shows its login form again"
    if re.search(r"(?:^|[&=_])(?:error|fail(?:ed|ure)?)(?!=(?:0|false|)(?:&|$))\b", urlsplit(answer.url).query):
        return "the site leads to an error page"
    offers_login = any(link.url.partition("?")[0] == rule.url.partition("?")[0] for link in links)
    if not cookies or (cookies == before and offers_login):
        return "the site set no cookie for it"
    return None


def _is_json_refusal(answer: Response) -> bool:
    try:
        data = json.loads(answer.body)
    except (ValueError, RecursionError):
        return False
    return isinstance(data, dict) and (
        any(data.get(key) is False for key in ("success", "ok", "authenticated"))
        or bool(data.get("error") or data.get("errors"))
        or data.get("status") in ("error", "fail", "failed")
    )


def _refused(rule: Rule, sign: str, blocked: bool = False) -> FetchError:
    cure = f"check the user name and password in the rule {rule.name!r}"
    if not rule.logged_in:
        cure += ", or if they are right, set its logged_in to a text that only members see"
    return FetchError(f"{sign}; {cure}.", "blocked" if blocked else "login")
