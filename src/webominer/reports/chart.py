"""Prices over time as pictures: sampled into columns for a terminal, or drawn as SVG."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from html import escape

from webominer.reports.history import OfferHistory, ProductHistory
from webominer.reports.price_index import IndexPoint, index_spans
from webominer.reports.spans import DAY, Span, within
from webominer.search.rates import money

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 900, 96, 864, 72, 380
_LEGEND_ROW = 20
_LONGEST_TITLE = 90
# Okabe and Ito's colours, which stay distinct for colour-blind readers.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


def extent(spans: Sequence[Span]) -> tuple[datetime, datetime]:
    """The time that the spans cover; at least a day, so that a single sighting has a place."""
    end = max(span.end for span in spans)
    return min(end - DAY, *(span.start for span in spans)), end


def sample(spans: Sequence[Span], start: datetime, end: datetime, columns: int) -> list[Decimal | None]:
    """The lowest price in each of equal stretches of time, so that no short sale is lost; None where none was seen."""
    step = (end - start) / columns
    edges = [start + step * column for column in range(columns)]
    stretches = (within(spans, left, right) for left, right in zip(edges, [*edges[1:], None], strict=True))
    return [min((span.price for span in stretch), default=None) for stretch in stretches]


@dataclass(frozen=True, slots=True)
class _Axes:
    start: datetime
    end: datetime
    ticks: list[Decimal]

    def x(self, moment: datetime) -> float:
        return round(_LEFT + (moment - self.start) / (self.end - self.start) * (_RIGHT - _LEFT), 1)

    def y(self, price: Decimal) -> float:
        share = (price - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(_BOTTOM - float(share) * (_BOTTOM - _TOP), 1)


def _ticks(low: Decimal, high: Decimal) -> list[Decimal]:
    """Round amounts, about five, from below the low to above the high."""
    rough = max(high - low, high / 20) / 4
    step = next(step for factor in (1, 2, 5, 10) if (step := factor * Decimal(10) ** rough.adjusted()) >= rough)
    return [step * n for n in range(math.ceil(low / step) - 1, math.floor(high / step) + 2)]


def svg_chart(history: ProductHistory) -> str:
    """A non-empty history as SVG: a line for each shop, dotted while sold out and broken where unobserved."""
    drawn = [shop for shop in history.shops if shop.spans and shop.currency == history.currency]
    spans = [span for shop in drawn for span in shop.spans]
    prices = [span.price for span in spans]
    axes = _Axes(*extent(spans), _ticks(min(prices), max(prices)))
    parts = [*_gaps(history, axes), *_grid(axes, lambda tick: money(tick, history.currency))]
    for row, shop in enumerate(drawn):
        parts += _line(shop, axes, _COLOURS[row % len(_COLOURS)], _BOTTOM + 48 + _LEGEND_ROW * row)
    return _picture(history.name, _caption(history), parts, len(drawn))


def index_chart(points: Sequence[IndexPoint]) -> str:
    """A non-empty price index as SVG: a line for the whole range and for each of the largest groups."""
    groups = list(index_spans(points).items())[: len(_COLOURS)]
    spans = [span for _, own in groups for span in own]
    levels = [Decimal(100), *(span.price for span in spans)]
    axes = _Axes(*extent(spans), _ticks(min(levels), max(levels)))
    parts = [*_grid(axes, "{:f}".format), f'<path d="M{_LEFT} {axes.y(Decimal(100))}H{_RIGHT}" stroke="#777"/>']
    for row, (group, own) in enumerate(groups):
        legend_y = _BOTTOM + 48 + _LEGEND_ROW * row
        parts += [*_steps(own, axes, _COLOURS[row - 1], legend_y), _text(_LEFT + 32, legend_y, group)]
    return _picture("Your price index", "100 is level with your rivals; above it, you are dearer.", parts, len(groups))


def _picture(title: str, caption: str, parts: Sequence[str], legend_rows: int) -> str:
    height = _BOTTOM + 48 + _LEGEND_ROW * legend_rows
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" height="{height}" '
        'role="img" font-family="sans-serif" font-size="13" fill="#333">',
        f"<title>{_escaped(title)}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(_LEFT, 28, title[:_LONGEST_TITLE], 'font-size="16" font-weight="bold"'),
        _text(_LEFT, 50, caption),
    ]
    return "\n".join([*head, *parts, "</svg>\n"])


def _escaped(text: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", text))


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{_escaped(text)}</text>'


def _caption(history: ProductHistory) -> str:
    if not (found := history.statistics):
        return ""
    low, median, high = (money(price, history.currency) for price in (found.low, found.median, found.high))
    return f"Best price: low {low}, median {median}, high {high}." + " Grey: not observed." * bool(history.gaps)


def _gaps(history: ProductHistory, axes: _Axes) -> Iterator[str]:
    for gap in history.gaps:
        left, right = axes.x(gap.start), axes.x(gap.end)
        yield f'<rect x="{left}" y="{_TOP}" width="{right - left:.1f}" height="{_BOTTOM - _TOP}" fill="#eee"/>'


def _grid(axes: _Axes, label: Callable[[Decimal], str]) -> Iterator[str]:
    for tick in axes.ticks:
        yield f'<path d="M{_LEFT} {axes.y(tick)}H{_RIGHT}" stroke="#ddd"/>'
        yield _text(_LEFT - 8, axes.y(tick) + 4, label(tick), 'text-anchor="end"')
    steps = min(5, (axes.end - axes.start).days)
    for moment in (axes.start + (axes.end - axes.start) * step / steps for step in range(steps + 1)):
        yield _text(axes.x(moment), _BOTTOM + 20, f"{moment:%Y-%m-%d}", 'text-anchor="middle" font-size="12"')


def _line(shop: OfferHistory, axes: _Axes, colour: str, legend_y: int) -> Iterator[str]:
    yield from _steps(shop.spans, axes, colour, legend_y)
    was_out = not all(span.in_stock for span in shop.spans)
    notes = ["converted at ECB rates"] * shop.converted + ["dotted while sold out"] * was_out
    yield _text(_LEFT + 32, legend_y, shop.shop + (f" ({'; '.join(notes)})" if notes else ""))


def _steps(spans: Sequence[Span], axes: _Axes, colour: str, legend_y: int) -> Iterator[str]:
    pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-linecap="round"'
    strokes = {True: "", False: ""}
    for before, span in zip((None, *spans), spans, strict=False):
        from_price = before.price if before and before.end == span.start else span.price
        strokes[span.in_stock] += f"M{axes.x(span.start)} {axes.y(from_price)}V{axes.y(span.price)}H{axes.x(span.end)}"
    yield f'<path d="{strokes[True]}M{_LEFT} {legend_y - 4}h24" {pen}/>'
    if strokes[False]:
        yield f'<path d="{strokes[False]}" {pen} stroke-dasharray="1 5"/>'
    yield f'<circle cx="{axes.x(spans[-1].end)}" cy="{axes.y(spans[-1].price)}" r="3" fill="{colour}"/>'
