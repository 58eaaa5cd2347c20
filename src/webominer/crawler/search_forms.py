"""Finding a shop's search form among the mined forms, and filling it in."""

from collections.abc import Iterable
from urllib.parse import quote, urlencode

from webominer.crawler.visits import Task
from webominer.model import Form, FormField
from webominer.vocabulary.site_sections import SEARCH_FIELDS, SEARCH_WORDS

_TYPED = ("search", "text")
_NOT_IN_A_SEARCH = ("password", "email", "file", "textarea")
_SENT_UNTOUCHED = ("hidden", "select", "radio", "checkbox")


def search_tasks(forms: Iterable[Form], page_url: str, terms: Iterable[str]) -> tuple[Task, ...]:
    """One task for each term; none when no form is evidently a search, for a guess could post to a newsletter."""
    boxes = [
        (form, box) for form in forms if _may_search(form) for box in form.fields if box.name and box.type in _TYPED
    ]
    form, box = max(boxes, key=lambda pair: _evidence(*pair), default=(None, None))
    if not form or not box or not _evidence(form, box):
        return ()
    return tuple(_submitted(form, box, form.action or page_url, term) for term in terms)


def _may_search(form: Form) -> bool:
    return not any(field.type in _NOT_IN_A_SEARCH for field in form.fields)


def _evidence(form: Form, box: FormField) -> int:
    """The number of signs that this is the box of a search for products."""

    def says_search(text: str | None) -> bool:
        return any(word in (text or "").lower() for word in SEARCH_WORDS)

    buttons = (field.label or field.value for field in form.fields if field.type in ("submit", "button", "image"))
    signs = (
        box.type == "search",
        (box.name or "").lower() in SEARCH_FIELDS or says_search(box.name),
        says_search(box.label),
        says_search((form.action or "").rstrip("/").rpartition("/")[2]),
        any(map(says_search, buttons)),
    )
    return 2 * sum(signs) + (any(signs) and form.zone == "header")


def _submitted(form: Form, box: FormField, action: str, term: str) -> Task:
    untouched = [(f.name, f.value) for f in form.fields if f.name and f.type in _SENT_UNTOUCHED and f.value is not None]
    fields = urlencode([*untouched, (box.name or "", term)])
    action = action.partition("#")[0]
    if form.method == "POST":
        return Task(action, "query", list_url=f"{action}#!{quote(term)}", form=fields, is_search=True)
    return Task(f"{action.partition('?')[0]}?{fields}", "query", is_search=True)
