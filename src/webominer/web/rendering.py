"""Templates, and how they show amounts, times and addresses."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from webominer.model.times import now
from webominer.reports.spans import Span
from webominer.search.rates import money

_UNITS = {"day": timedelta(days=1), "hour": timedelta(hours=1), "minute": timedelta(minutes=1)}
_PLAYABLE = {
    "audio": re.compile(r"\.(?:mp3|m4a|aac|wav|flac|og[ag]|opus|weba)(?:[?#]|$)", re.IGNORECASE),
    "video": re.compile(r"\.(?:mp4|m4v|mov|webm|ogv)(?:[?#]|$)", re.IGNORECASE),
}
_EMBEDDED = re.compile(r"embed|player|\.(?:html?|swf|pdf)\b", re.IGNORECASE)
_SPARK_WIDTH, _SPARK_HEIGHT = 120, 32


def web_link(address: object) -> str:
    """The address if it is http or https, and else nothing: any other scheme could run a script."""
    return address if isinstance(address, str) and address.lower().startswith(("http://", "https://")) else ""


def _player(address: str, column_type: str) -> str | None:
    """The element that plays a file. The address of an embedded player is a page, which would run its scripts."""
    for element, files in _PLAYABLE.items():
        if files.search(address):
            return element
    return "video" if column_type == "media" and not _EMBEDDED.search(address) else None


def _money(amount: Decimal | None, currency: str | None) -> str:
    return "–" if amount is None else money(amount, currency)


def _counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def _span(length: timedelta) -> str:
    whole = (_counted(length // unit, name) for name, unit in _UNITS.items() if length >= unit)
    return next(whole, _counted(max(round(length.total_seconds()), 0), "second"))


def clock(seconds: int, *, hours: bool = False) -> str:
    """A duration as 3:41 or 5:14:00. A spreadsheet would read the first as `hours` and minutes."""
    minutes = f"{seconds // 3600}:{seconds // 60 % 60:02d}" if hours or seconds >= 3600 else seconds // 60
    return f"{minutes}:{seconds % 60:02d}"


def _ago(moment: datetime) -> str:
    age = now() - moment
    if age > timedelta(days=30):
        return f"{moment.day} {moment:%b %Y}"
    return f"{_span(age)} ago" if age >= _UNITS["minute"] else "just now"


def _sparkline(spans: Sequence[Span]) -> str:
    """An SVG path of steps, broken where no price was observed. Empty for less than a day of prices."""
    if not spans or (length := spans[-1].end - spans[0].start) < _UNITS["day"]:
        return ""
    low, high = min(span.price for span in spans), max(span.price for span in spans)
    steps, reached = [], None
    for span in spans:
        left, right = (_SPARK_WIDTH * (moment - spans[0].start) / length for moment in (span.start, span.end))
        level = _SPARK_HEIGHT * ((high - span.price) / (high - low) if high > low else Decimal("0.5"))
        steps.append(f"{'L' if span.start == reached else 'M'}{left:.1f} {level:.1f}H{right:.1f}")
        reached = span.end
    return "".join(steps)


_templates = Environment(
    loader=PackageLoader("webominer.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "web_link": web_link,
    "player": _player,
    "money": _money,
    "counted": _counted,
    "ago": _ago,
    "clock": clock,
    "span": lambda seconds: _span(timedelta(seconds=seconds)),
    "sparkline": _sparkline,
    "number": "{:,}".format,
}


def render(request: Request, template: str, **values: Any) -> HTMLResponse:
    """Templates get the address's parameters as `asked`, and `here(…)` for this address with some of them changed."""

    def here(**changes: Any) -> str:
        kept = [(name, value) for name, value in request.query_params.multi_items() if name not in {"page", *changes}]
        given = [(name, value) for name, value in (*kept, *changes.items()) if value]
        return f"{request.url.path}?{urlencode(given)}".removesuffix("?")

    page = _templates.get_template(f"{template}.html")
    has_token = not request.app.state.dashboard.access.is_local
    return HTMLResponse(
        page.render(values, has_token=has_token, path=request.url.path, asked=request.query_params, here=here)
    )
