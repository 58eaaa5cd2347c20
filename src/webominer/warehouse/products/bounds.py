"""What a product's summary tells of it in one search: whether it is found, and how well it can rank at best."""

import math
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Integer, and_, case, false, literal, or_, true

from webominer.warehouse.products.amounts import ROUNDING
from webominer.warehouse.products.search import HALF_A_CENT, Selection
from webominer.warehouse.products.summaries import SHOP_BITS, SortKey
from webominer.warehouse.schema.products import product_summaries

_SUMMARY = product_summaries.c
Order = dict[SortKey, bool]  # the sort keys in turn, and whether each descends


class _Passing(NamedTuple):
    """What a summary shows of one filter: that `all` offers pass it, that `one` does, or that one `may`.

    `most` is at how many shops one can.
    """

    all: ColumnElement[bool]
    one: ColumnElement[bool]
    may: ColumnElement[bool]
    most: ColumnElement[int] | None = None


class Bounds:
    """Conditions and sort keys over true summaries. `ratios` take their amounts to the search's currency."""

    def __init__(self, selection: Selection, order: Order, ratios: tuple[float, float]) -> None:
        self._selection, self._order, self._ratios = selection, order, ratios
        asked = ((_SUMMARY.in_stock, selection.in_stock), (_SUMMARY.on_sale, selection.on_sale))
        self._filters = [_counted(count) for count, is_asked in asked if is_asked]
        if selection.shop_ids is not None:
            self._filters.append(_at_shops({*selection.shop_ids}, {shop.id for shop in selection.basis.shops}))
        if selection.min_price is not None or selection.max_price is not None:
            self._filters.append(self._within_limits())
        self._all_pass = and_(true(), *(each.all for each in self._filters))
        self._by_stocked_price = selection.in_stock and len(self._filters) == 1 and list(order) == ["price"]

    @property
    def are_exact(self) -> bool:
        """Whether the summaries alone answer the search."""
        return (not self._filters or self._by_stocked_price) and self._ratios == (1, 1)

    @property
    def are_loose(self) -> bool:
        """Whether many products will seem to rank well that do not: by one good rating, or a price beyond the limit."""
        key, descends = next(iter(self._order.items()))
        near_limit = self._selection.max_price if descends else self._selection.min_price
        return bool(self._filters) if key == "rating" else key != "shops" and near_limit is not None

    @property
    def is_exact(self) -> ColumnElement[bool]:
        """Whether a product is found, with just the keys that `best` gives."""
        return true() if self.are_exact else self._all_pass if self._ratios == (1, 1) else false()

    @property
    def may_be_found(self) -> list[ColumnElement[bool]]:
        least = self._selection.min_rating
        rated = [] if least is None else [_SUMMARY.rating >= least - HALF_A_CENT]
        return [*rated, *(each.may for each in self._filters)]

    @property
    def surely_passes(self) -> ColumnElement[bool]:
        """Whether one offer is known to pass all filters: one passes this filter, and all pass the others."""
        ways = [and_(*(each.one if each is this else each.all for each in self._filters)) for this in self._filters]
        return or_(*ways) if ways else true()

    def best(self, key: SortKey) -> ColumnElement[Any]:
        """A sort key that the product's offers which pass the filters cannot better."""
        if key == "shops":
            limits = [each.most for each in self._filters if each.most is not None]
            return self._unless_filtered(_SUMMARY.shops, limits[-1] if limits else _SUMMARY.shops)
        if key == "rating":
            return self._unless_filtered(_SUMMARY.rating, _SUMMARY.best_rating * (1 + ROUNDING))
        descends = self._order[key]
        extreme = _SUMMARY[("highest" if descends else "lowest") + "_total" * (key == "total")]
        amount = _SUMMARY.stocked_price if self._by_stocked_price else self._unless_filtered(_SUMMARY[key], extreme)
        ratio = self._ratios[descends]
        return amount if ratio == 1 else amount * ratio

    def _unless_filtered(self, whole: ColumnElement[Any], bound: ColumnElement[Any]) -> ColumnElement[Any]:
        return case((self._all_pass, whole), else_=bound) if self._filters else whole

    def _within_limits(self) -> _Passing:
        selection, (low_ratio, high_ratio) = self._selection, self._ratios
        names = ("lowest_cost", "highest_cost") if selection.basis.with_shipping else ("lowest", "highest")
        lowest, highest = _SUMMARY[names]
        least = -math.inf if selection.min_price is None else float(selection.min_price) - HALF_A_CENT
        most = math.inf if selection.max_price is None else float(selection.max_price) + HALF_A_CENT
        start, end = least / low_ratio, most / high_ratio
        return _Passing(
            all=and_(lowest >= start, highest < end, _SUMMARY.converted == _SUMMARY.offers),
            one=or_(and_(lowest >= start, lowest < end), and_(highest >= start, highest < end)),
            may=and_(highest >= least / high_ratio, lowest < most / low_ratio),
        )


def _counted(count: ColumnElement[int]) -> _Passing:
    return _Passing(count == _SUMMARY.offers, count > 0, count > 0, count)


def _at_shops(chosen: set[int], known: set[int]) -> _Passing:
    ours, others = (sum({1 << id % SHOP_BITS for id in ids}) for ids in (chosen, known - chosen))

    def among(bits: int) -> ColumnElement[int]:
        return _SUMMARY.shop_bits.bitwise_and(literal(bits, BigInteger))

    each = (_SUMMARY.shop_bits.bitwise_rshift(literal(id % SHOP_BITS, Integer)).bitwise_and(1) for id in chosen)
    most = sum(each, literal(0)) if len(chosen) <= SHOP_BITS else None
    return _Passing(among(others) == 0, among(ours & ~others) != 0, among(ours) != 0, most)
