"""A position as one flat table: a row for each own product, and a price and a time for each competitor."""

from collections.abc import Iterator
from typing import Any, Literal

from webominer.reports.market import RivalPrice
from webominer.reports.position import Position, ProductPosition, Standing
from webominer.search.rates import money

Mark = Literal["good", "bad", "faint"]

_STANDING_MARKS: dict[Standing, Mark] = {"undercut": "bad", "needlessly cheap": "good"}
_OWN = ("sku", "gtin", "name", "price", "currency", "standing", "rank")
_CHEAPEST = ("cheapest_rival", "rival_price", "gap", "gap_percent")
_LAST = ("last_seen", "offer_id", "product_id")


class PositionSheet:
    def __init__(self, position: Position) -> None:
        self._position = position
        taken = {*_OWN, *_CHEAPEST, *_LAST, "rival_seen", "notes"}
        self._headings = {shop: f"{shop} (shop)" if shop in taken else shop for shop in position.competitors}
        self.price_columns = list(self._headings.values())
        seen = [f"{heading} seen" for heading in self.price_columns]
        self.columns = [*_OWN, *_CHEAPEST, "rival_seen", *self.price_columns, "notes", *seen, *_LAST]
        self._products = {product.offer_id: product for product in position.products}

    def rows(self) -> Iterator[dict[str, Any]]:
        for product in self._position.products:
            row = {name: getattr(product, name) for name in (*_OWN, *_CHEAPEST, *_LAST)}
            row["rival_seen"] = product.rivals[0].last_seen if product.cheapest_rival else None
            row["notes"] = "; ".join(filter(None, (_own_note(product), *map(_note, product.rivals)))) or None
            for rival in product.rivals:
                heading = self._headings[rival.shop]
                row |= {heading: rival.price, f"{heading} seen": rival.last_seen}
            yield row

    def highlight(self, row: Any, column: str) -> Mark | None:
        """A cell's mark: bad where undercut, good where there is room to rise, faint for a price to be wary of."""
        product: ProductPosition = self._products[row["offer_id"]]
        if column in ("standing", "gap", "gap_percent"):
            return _STANDING_MARKS.get(product.standing)
        if column == "price":
            return "faint" if _own_note(product) else None
        rival = next((rival for rival in product.rivals if self._headings[rival.shop] == column), None)
        if rival and (rival.stale or not rival.competes):
            return "faint"
        return "bad" if rival and rival.price and rival.price < product.price else None


def _cautions(offer: ProductPosition | RivalPrice) -> list[str]:
    facts = {"out of stock": not offer.in_stock, "stale": offer.stale, "a newer price is held": offer.held}
    return [fact for fact, applies in facts.items() if applies]


def _own_note(product: ProductPosition) -> str | None:
    return f"Yours: {', '.join(said)}" if (said := _cautions(product)) else None


def _note(rival: RivalPrice) -> str | None:
    said = _cautions(rival) + ["failing its audit"] * rival.failing_audit + ["doubtful match"] * rival.doubtful_match
    if rival.price is None:
        said.append(f"no rate for {money(rival.listed_price, rival.listed_currency)}")
    return f"{rival.shop}: {', '.join(said)}" if said else None
