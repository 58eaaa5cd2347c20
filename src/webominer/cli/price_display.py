"""Comparisons, histories and advice as a person reads them in a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from webominer.cli.tables import cell, table
from webominer.model.times import now
from webominer.reports.advice import Advice
from webominer.reports.chart import extent, sample
from webominer.reports.compare import Comparison, by_item
from webominer.reports.history import OfferHistory, ProductHistory
from webominer.reports.offers import ShopOffer, best_offer
from webominer.reports.spans import DAY, Span, Statistics
from webominer.search.rates import money

_BARS = "▁▂▃▄▅▆▇█"
_GAP = "░"
_SPARK_COLUMNS = 26  # a fortnight each, in a year
_CHART_COLUMNS, _CHART_ROWS = 64, 10
_GAPS_NAMED = 5
_WIDEST_SHOP = 32
_VERDICT_STYLES = {"buy": "bold green", "wait": "bold yellow", "unknown": "bold"}


def _styled(text: str, style: str) -> Text:
    shown = cell(text)
    shown.stylize(style)
    return shown


def _indented(part: RenderableType, columns: int = 2) -> Padding:
    return Padding(part, (0, 0, 0, columns), expand=False)


def _age(moment: datetime) -> str:
    passed = now() - moment
    if passed >= 30 * DAY or passed < -DAY:
        return f"{moment:%Y-%m-%d}"
    if passed >= 2 * DAY:
        return f"{passed.days} days ago"
    hours = passed // timedelta(hours=1)
    return f"{hours} h ago" if hours > 0 else "just now"


def _notes(offer: ShopOffer, currency: str | None, with_shipping: bool) -> Iterator[str]:
    if offer.shipping and offer.total:
        yield f"{money(offer.total, offer.currency)} delivered"
    elif offer.shipping is not None or with_shipping:
        yield "delivery unknown" if offer.shipping is None else "free delivery"
    if offer.tax_added:
        yield f"{money(offer.original_price, offer.original_currency)} before tax"
    if offer.before_tax:
        yield "before tax"
    if offer.converted:
        yield f"converted from {money(offer.original_price, offer.original_currency)}"
    if offer.currency != currency:
        yield "not converted: no ECB rate" if offer.currency else "currency unknown"
    if offer.unit_price is not None:
        yield f"{money(offer.unit_price, offer.currency)}/{offer.unit}"
    if offer.regular_price and offer.regular_price > offer.price:
        yield f"was {money(offer.regular_price, offer.currency)}" + " (doubtful)" * offer.doubtful_sale
    if offer.condition in ("used", "refurbished"):
        yield offer.condition
    if not offer.in_stock:
        yield "sold out"
    if offer.stale:
        yield "stale"
    if offer.held:
        yield "a newer price is held for review"


def _offer_grid(offers: Sequence[ShopOffer], currency: str | None, with_shipping: bool = False) -> Table:
    best = best_offer(offers, currency)
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True, max_width=_WIDEST_SHOP)
    grid.add_column(justify="right", no_wrap=True)
    grid.add_column(no_wrap=True)
    grid.add_column(no_wrap=True)
    grid.add_column()
    for offer in offers:
        grid.add_row(
            cell(offer.shop),
            _styled(money(offer.price, offer.currency), "bold" if offer is best else ""),
            _styled(f"seen {_age(offer.last_seen)}", "dim"),
            _styled(f"offer {offer.offer_id}", "dim"),
            cell(", ".join(_notes(offer, currency, with_shipping))),
        )
    return grid


def _levels(prices: Sequence[Decimal | None], steps: int) -> list[int | None]:
    """Each price's step from the lowest to the highest; a price that never moved takes the middle."""
    known = [price for price in prices if price is not None]
    low, spread = min(known), max(known) - min(known)
    return [
        None if price is None else round((price - low) / spread * (steps - 1)) if spread else steps // 2
        for price in prices
    ]


def sparkline(spans: Sequence[Span], start: datetime, end: datetime) -> str:
    levels = _levels(sample(spans, start, end, _SPARK_COLUMNS), len(_BARS))
    return "".join(_GAP if level is None else _BARS[level] for level in levels)


def _range(found: Statistics, currency: str | None) -> str:
    return ", ".join(f"{name} {money(getattr(found, name), currency)}" for name in ("low", "median", "high"))


def _advice(advice: Advice, *, reasons: bool) -> Iterator[RenderableType]:
    yield _styled(advice.summary, _VERDICT_STYLES[advice.verdict])
    yield from (_indented(cell(reason)) for reason in advice.reasons if reasons)
    yield from (_indented(_styled(warning, "red")) for warning in advice.warnings)
    if advice.url:
        yield _indented(_styled(advice.url, "dim"))


def results_parts(
    products: Sequence[Comparison], *, brief: bool = False, with_shipping: bool = False
) -> Iterator[RenderableType]:
    """`brief` gives prices alone. Beside what was asked for, an accessory gets only a line."""
    wanted = [product for product in products if not product.accessory] or products
    if brief and wanted:
        yield from (_price_table([product for item in by_item(wanted) for product in item], with_shipping), "")
    else:
        for item in by_item(wanted):
            yield from _item_parts(item, with_shipping) if len(item) > 1 else _product_parts(item[0], with_shipping)
    if accessories := products[len(wanted) :]:
        yield _styled("Accessories that also match:", "dim")
    for product in accessories:
        cheapest = money(product.offers[0].price, product.offers[0].currency)
        yield _indented(_styled(f"{product.name}, from {cheapest} (product {product.product_id})", "dim"))


def _price_table(products: Sequence[Comparison], with_shipping: bool) -> Table:
    rows = [
        {
            "product": product.name if offer is product.offers[0] else None,
            "shop": offer.shop,
            "price": money(offer.price, offer.currency),
            "notes": ", ".join(_notes(offer, product.currency, with_shipping)),
        }
        for product in products
        for offer in product.offers
    ]
    return table(("product", "shop", "price", "notes"), rows)


def _item_parts(variants: Sequence[Comparison], with_shipping: bool) -> Iterator[RenderableType]:
    yield Text.assemble(_styled(variants[0].item or variants[0].name, "bold"), (f"  ({len(variants)} variants)", "dim"))
    for product in variants:
        *parts, _ = _product_parts(replace(product, name=product.variant or product.name), with_shipping)
        yield from map(_indented, parts)
    yield ""


def _product_parts(product: Comparison, with_shipping: bool) -> Iterator[RenderableType]:
    facts = [f"product {product.product_id}"]
    if product.rating is not None:
        facts.append(f"rated {product.rating:.1f}" + f" by {product.review_count:,}" * bool(product.review_count))
    if product.spread:
        facts.append(f"spread {money(product.spread, product.currency)}")
    yield Text.assemble(_styled(product.name, "bold"), (f"  ({', '.join(facts)})", "dim"))
    yield _indented(_offer_grid(product.offers, product.currency, with_shipping))
    if product.year and product.year.days >= 1:
        start, end = extent(product.trend)
        trend = f"{sparkline(product.trend, start, end)} {_range(product.year, product.currency)}"
        yield _indented(Text(f"Since {start:%Y-%m-%d}: {trend}"))
    has_history = product.advice.verdict != "unknown"
    yield from map(_indented, _advice(product.advice, reasons=has_history))
    yield ""


def _chart(spans: Sequence[Span], start: datetime, end: datetime, currency: str | None) -> Iterator[Text]:
    """A step line, with the stretches in which nothing was observed shaded."""
    prices = sample(spans, start, end, _CHART_COLUMNS)
    known = [price for price in prices if price is not None]
    rows = _CHART_ROWS if min(known) < max(known) else 1
    levels = _levels(prices, rows)
    labels = {level: money(price, currency) for level, price in zip(levels, prices, strict=True) if price is not None}
    labels |= {0: money(min(known), currency), rows - 1: money(max(known), currency)}
    margin = max(map(len, labels.values()))
    for row in reversed(range(rows)):
        line = "".join(_stroke(row, before, level) for before, level in zip([None, *levels], levels, strict=False))
        yield Text(f"{labels.get(row, ''):>{margin}} ┤{line}".rstrip(), no_wrap=True)
    dates = f"{start:%Y-%m-%d}{f'{start + (end - start) / 2:%Y-%m-%d}':^{_CHART_COLUMNS - 20}}{end:%Y-%m-%d}"
    yield Text(" " * (margin + 2) + dates, no_wrap=True)


def _stroke(row: int, before: int | None, level: int | None) -> str:
    if level is None:
        return _GAP
    if before is None or before == level:
        return "─" if row == level else " "
    if row == level:
        return "┌" if level > before else "└"
    if row == before:
        return "┘" if level > before else "┐"
    return "│" if min(before, level) < row < max(before, level) else " "


def _shop_row(shop: OfferHistory, start: datetime, end: datetime) -> dict[str, str | None]:
    notes = ["converted"] * shop.converted + ["gone"] * shop.gone
    prices = {name: money(getattr(shop.statistics, name), shop.currency) for name in ("low", "median", "high")}
    trend = sparkline(shop.spans, start, end)
    return {"shop": shop.shop + (f" ({', '.join(notes)})" if notes else ""), **prices, "trend": trend}


def history_parts(history: ProductHistory) -> Iterator[RenderableType]:
    yield Text.assemble(_styled(history.name, "bold"), (f"  (product {history.product_id})", "dim"))
    if history.statistics:
        shops = [shop for shop in history.shops if shop.spans]
        start, end = extent([span for shop in shops for span in shop.spans])
        yield ""
        yield from _chart(history.lowest, start, end, history.currency)
        yield ""
        days = f"{history.statistics.days:g} days observed"
        yield f"Best price over {days}: {_range(history.statistics, history.currency)}."
        if gaps := [f"{gap.start:%Y-%m-%d} to {gap.end:%Y-%m-%d}" for gap in history.gaps]:
            earlier = f", and {len(gaps) - _GAPS_NAMED} earlier gaps" * (len(gaps) > _GAPS_NAMED)
            yield f"Not observed ({_GAP}): {', '.join(gaps[-_GAPS_NAMED:])}{earlier}."
        yield ""
        yield table(("shop", "low", "median", "high", "trend"), (_shop_row(shop, start, end) for shop in shops))
    yield ""
    if history.offers:
        yield _offer_grid(history.offers, history.currency)
        yield ""
    yield from _advice(history.advice, reasons=True)
