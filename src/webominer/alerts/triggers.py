"""When a watch fires.

Levels (the highest price so far, the lowest ever) are not stored. They are read from the history of the product's
present offers at each check, so a merge, a split or an undone run corrects them and is itself no event.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal

from webominer.reports.basis import converted_spans, past_with_tax, with_tax
from webominer.reports.offers import ShopOffer, best_offer, cheapest_first, fresh_until, shop_offer
from webominer.reports.spans import Span, lowest
from webominer.search.rates import money
from webominer.warehouse.alerts.watches import Watch
from webominer.warehouse.history.prices import Past, StoredOffer

_LONG_AGO, _FOR_EVER = datetime(1900, 1, 1, tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class WatchedProduct:
    """A product's offers at the time of a check.

    `first_read` is when each shop's first run ended, and `corrected` when our reading of an offer last changed.
    """

    stored: Sequence[StoredOffer]
    past: Mapping[int, Past]
    first_read: Mapping[int, datetime]
    corrected: Mapping[int, datetime]
    currency: str | None
    at: datetime

    @property
    def best(self) -> ShopOffer | None:
        """An offer that has come back with a held price has none that is known; its old one ended when it went."""
        priced = (offer for offer in self.stored if not _ended(self.past[offer.id]))
        shown = (shop_offer(offer, self.currency, self.at) for offer in priced)
        return best_offer(cheapest_first([offer for offer in shown if offer], self.currency), self.currency)

    @property
    def fresh(self) -> list[StoredOffer]:
        return [offer for offer in self.stored if fresh_until(offer) >= self.at]

    def began(self, offer_id: int) -> datetime:
        return next((interval.valid_from for interval in self.past[offer_id].intervals), _FOR_EVER)

    def spans(self, offer: StoredOffer, *, converted: bool = True) -> list[Span]:
        """The times when an offer could be bought. A price lasts through an outage, unless it is stale by now."""
        last = fresh_until(offer) if fresh_until(offer) < self.at else _FOR_EVER
        spans = [
            Span(interval.valid_from, interval.valid_to or last, interval.price)
            for interval in past_with_tax(self.past[offer.id], offer).intervals
            if interval.price and interval.availability != "OutOfStock"
        ]
        return converted_spans(spans, offer, self.currency) if converted else spans

    def price_at(self, offer: StoredOffer, moment: datetime, *, converted: bool = True) -> Decimal | None:
        """What an offer cost; None if it could not be bought then."""
        return next((s.price for s in self.spans(offer, converted=converted) if s.start <= moment < s.end), None)


def _ended(past: Past) -> datetime | None:
    return past.intervals[-1].valid_to if past.intervals else None


def seen_until(offers: Sequence[StoredOffer], past: Mapping[int, Past]) -> dict[int, datetime]:
    """How far each offer's history goes. A held price lies beyond, and so is news when it is let in."""
    return {offer.id: offer.gone_at or _ended(past[offer.id]) or offer.confirmed_at or _LONG_AGO for offer in offers}


def price_event(watch: Watch, product: WatchedProduct, best: ShopOffer) -> str | None:
    """The drop, new low or return to stock that the best offer brings, in words.

    Each needs that offer to have become cheaper or buyable since the last check, in its own currency.
    """
    seen = {offer.id: watch.seen_until.get(offer.id, watch.checked_at) for offer in product.stored}
    # What changed with our reading of a known offer counts as seen.
    seen |= {id: at for id, at in product.corrected.items() if at > seen[id] and product.began(id) < at}
    leader = next(offer for offer in product.stored if offer.id == best.offer_id)
    own = product.price_at(leader, seen[leader.id], converted=False)
    if own and own <= with_tax(best.original_price, leader):
        return None
    before = [price for offer in product.fresh if (price := product.price_at(offer, seen[offer.id]))]
    if watch.kind == "back_in_stock":
        return None if before else "back in stock"
    if watch.kind == "new_low":
        spans = [(span, span.start <= seen[offer.id]) for offer in product.stored for span in product.spans(offer)]
        known = [span.price for span, is_known in spans if is_known]
        is_low = known and min(known) > best.price <= min(span.price for span, _ in spans)
        return "its lowest price yet" if is_low else None
    # A price that arrives late, as one let out of quarantine does, may be dated before `since`.
    peak = max(_highest_since(product, watch.since), min(before) if own and before else Decimal(0))
    if peak and best.price <= peak * (1 - (watch.threshold or Decimal(0)) / 100):
        return f"down {1 - best.price / peak:.0%} from {money(peak, product.currency)}"
    return None


def _highest_since(product: WatchedProduct, since: datetime) -> Decimal:
    """The highest that the best price has been.

    A price that we came upon, in a shop's first run or by a correction, counts as having been there all along.
    """
    spans = []
    for offer in product.stored:
        own, began = product.spans(offer), product.began(offer.id)
        found_at = began if began <= product.first_read.get(offer.shop_id, _FOR_EVER) else None
        if found_at := product.corrected.get(offer.id, found_at):
            own = [replace(s, start=_LONG_AGO) if s.start <= found_at else s for s in own if s.end > found_at]
        spans += own
    best = lowest(spans)
    # A product that was sold out all that time is held against its last price before.
    earlier = [span for span in best if span.start <= since][-1:]
    return max((span.price for span in (*earlier, *(span for span in best if span.start > since))), default=Decimal(0))


def is_newly_met(watch: Watch, product: WatchedProduct, best: ShopOffer) -> bool:
    """Whether a target price is met and the user does not know. A stale or split-off offer hides no other."""
    return _meets(watch, best) and watch.told_of.isdisjoint(offer.id for offer in product.fresh)


def still_told_of(watch: Watch, product: WatchedProduct, best: ShopOffer | None) -> frozenset[int]:
    """The offers by which the user knows a target to be met. A stale one stays, so that its return is no news."""
    if watch.kind != "below" or not best:
        return watch.told_of
    stale = watch.told_of.difference(offer.id for offer in product.fresh)
    return stale | {best.offer_id} if _meets(watch, best) else stale


def _meets(watch: Watch, best: ShopOffer) -> bool:
    return not best.before_tax and best.price <= (watch.threshold or 0)
