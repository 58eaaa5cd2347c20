"""The user's own offers, each beside its rivals' offers on its own basis. All of the seller's reports start here."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal

from webominer.matching import judge
from webominer.matching.regrouping import Groups
from webominer.model import UsageError
from webominer.model.times import now
from webominer.reports.basis import as_stated, tax_factor
from webominer.reports.health import fresh_for
from webominer.search.grouping import DOUBT_TO, entry_of
from webominer.search.query import Query, select_offers
from webominer.search.rates import convert, rounded
from webominer.search.review import open_doubts
from webominer.warehouse import Connection
from webominer.warehouse.history.prices import StoredOffer, offers_by_product
from webominer.warehouse.offers.own_range import OwnOffer, own_offers
from webominer.warehouse.products.grouping import members_by_product
from webominer.warehouse.products.rulings import rulings_on
from webominer.warehouse.products.search import selected_offers
from webominer.warehouse.runs.audits import shops_failing_audit
from webominer.warehouse.shops import Shop, all_shops


@dataclass(frozen=True, slots=True)
class RivalPrice:
    """A rival's offer, with its `price` in the own offer's currency and tax basis; None without an exchange rate.

    `listed_price` is what the shop shows. Only a rival that `competes` counts for the gap and the rank.
    `tax_differs` says that only one of the two prices includes tax, at a rate that is unknown.
    """

    shop: str
    price: Decimal | None
    listed_price: Decimal
    listed_currency: str | None
    in_stock: bool
    last_seen: datetime
    stale: bool
    held: bool
    url: str | None
    offer_id: int
    failing_audit: bool = False
    doubtful_match: bool = False
    tax_differs: bool = False

    @property
    def competes(self) -> bool:
        return self.price is not None and self.in_stock

    @property
    def doubt(self) -> str | None:
        """Why nothing should be done on the strength of this price; None if it can be relied on."""
        doubts = (
            (self.stale, "stale"),
            (self.held, "a newer price is held"),
            (self.failing_audit, "failing its audit"),
            (self.doubtful_match, "doubtful match"),
            (self.price is None, "no exchange rate"),
            (self.tax_differs, "tax rate unknown"),
        )
        return next((doubt for applies, doubt in doubts if applies), None)


@dataclass(frozen=True, slots=True)
class Contest:
    """An own offer and every rival offer of its product: the cheapest first, and those that do not compete last.

    `brand` and `category` are the own offer's, else a rival's. `stale` is of the own price. `unpriced` are the rivals'
    offers that are sold out and show no price; their `listed_price` is 0.
    """

    mine: OwnOffer
    rivals: tuple[RivalPrice, ...]
    brand: str | None = None
    category: str | None = None
    stale: bool = False
    unpriced: tuple[RivalPrice, ...] = ()


@dataclass(frozen=True, slots=True)
class Market:
    """`competitors` sell any of the own products. `remarks` say how prices were made comparable, or why not."""

    own: Shop
    competitors: tuple[Shop, ...]
    contests: tuple[Contest, ...]
    remarks: tuple[str, ...]
    at: datetime


def own_shop(shops: Iterable[Shop]) -> Shop:
    if own := next((shop for shop in shops if shop.own), None):
        return own
    raise UsageError("No shop is marked as your own; name it once with `webominer position --own SHOP`.")


def read_market(
    connection: Connection, query: Query | None = None, *, max_age: timedelta | None = None, at: datetime | None = None
) -> Market:
    """The query's shops and region choose the rivals, and its other filters the own offers.

    A rival's price that is older than `max_age` is left out.
    """
    shops, at = all_shops(connection), at or now()
    own, selection = own_shop(shops), select_offers(connection, query or Query())
    rivals = {s.id: s for s in shops if not s.own and (selection.shop_ids is None or s.id in selection.shop_ids)}
    mine = own_offers(connection, selected_offers(connection, replace(selection, shop_ids=(own.id,))))
    by_product = offers_by_product(connection, {offer.product_id for offer in mine if offer.product_id})
    doubtful = _doubtful_matches(connection, own, by_product)
    reader = _ContestReader(own, rivals, shops_failing_audit(connection), doubtful, at, max_age)
    contests = tuple(reader.contest(offer, by_product[offer.product_id or 0]) for offer in mine)
    names = {rival.shop for contest in contests for rival in contest.rivals}
    competitors = tuple(shop for shop in rivals.values() if shop.name in names)
    return Market(own, competitors, contests, (*_tax_remarks(own, competitors), *_rate_remarks(contests)), at)


def _doubtful_matches(
    connection: Connection, own: Shop, by_product: Mapping[int, Sequence[StoredOffer]]
) -> set[tuple[int, int]]:
    """The pairs of an own and a rival offer that are one product only by a match in doubt.

    A doubt names two offers, but others may have joined through one of them; and a tie may have brought two own
    offers together. In such products each rival is judged against each own offer directly.
    """
    doubted = {doubt.offer_id for doubt in open_doubts(connection)}
    touched = [
        id
        for id, offers in by_product.items()
        if any(offer.id in doubted for offer in offers)
        or sum(o.shop_id == own.id and not o.gone_at for o in offers) > 1
    ]
    products = members_by_product(connection, touched).values()
    rulings = rulings_on(connection, [member.id for members in products for member in members])
    confirmed, found = Groups(ruling.link for ruling in rulings if ruling.same), set()
    for members in products:
        ours = [member for member in members if member.shop_id == own.id and not member.gone]
        for mine, other in ((mine, other) for mine in ours for other in members if other.shop_id != own.id):
            if tied_to := [each for each in ours if each.id in confirmed[other.id]]:
                is_doubtful = mine not in tied_to
            else:
                verdict = judge(entry_of(mine).listing, entry_of(other).listing)
                is_named = verdict.basis == "model" and not doubted.isdisjoint((mine.id, other.id))
                is_doubtful = is_named or verdict.probability < DOUBT_TO
            if is_doubtful:
                found.add((mine.id, other.id))
    return found


@dataclass(frozen=True, slots=True)
class _ContestReader:
    own: Shop
    rivals: Mapping[int, Shop]
    failing_audit: Collection[int]
    doubtful: Collection[tuple[int, int]]
    at: datetime
    max_age: timedelta | None

    def contest(self, mine: OwnOffer, offers: Sequence[StoredOffer]) -> Contest:
        found = [price for offer in offers if (price := self._price(mine, offer))]
        priced = (price for price in found if price.listed_price)
        return Contest(
            mine,
            tuple(sorted(priced, key=lambda p: (not p.competes, p.price or p.listed_price, p.stale, p.shop))),
            brand=mine.brand or next((offer.brand for offer in offers if offer.brand), None),
            category=mine.category or next((offer.category for offer in offers if offer.category), None),
            stale=self.at - mine.confirmed_at > fresh_for(self.own),
            unpriced=tuple(price for price in found if not (price.listed_price or price.in_stock)),
        )

    def _price(self, mine: OwnOffer, offer: StoredOffer) -> RivalPrice | None:
        shop = self.rivals.get(offer.shop_id)
        if not shop or offer.gone_at or offer.confirmed_at is None:
            return None
        age = self.at - offer.confirmed_at
        if self.max_age is not None and age > self.max_age:
            return None
        theirs, ours = as_stated(shop, offer.tax_included), as_stated(self.own, mine.tax_included)
        factor = tax_factor(theirs, ours)
        day = offer.confirmed_at.date()
        price = convert(offer.price * (factor or 1), offer.currency, mine.currency, day) if offer.price else None
        return RivalPrice(
            shop=shop.name,
            price=price if price is None or factor in (None, 1) else rounded(price, mine.currency),
            listed_price=offer.price or Decimal(0),
            listed_currency=offer.currency,
            in_stock=offer.availability != "OutOfStock",
            last_seen=offer.confirmed_at,
            stale=age > fresh_for(shop),
            held=offer.held,
            url=offer.url,
            offer_id=offer.id,
            failing_audit=shop.id in self.failing_audit,
            doubtful_match=(mine.id, offer.id) in self.doubtful,
            tax_differs=factor is None and {theirs.tax_included, ours.tax_included} == {True, False},
        )


def _tax_remarks(own: Shop, rivals: Iterable[Shop]) -> Iterator[str]:
    factors = {shop: tax_factor(shop, own) for shop in rivals}
    if adjusted := [shop.name for shop, factor in factors.items() if factor not in (None, 1)]:
        basis = "with" if own.tax_included else "without"
        yield f"The prices of {', '.join(adjusted)} are shown {basis} tax, as yours are."
    unknown = [shop.name for shop, factor in factors.items() if factor is None]
    # Where no shop has a tax setting, the user evidently compares within one market.
    if unknown and any(shop.tax_included is not None for shop in (own, *factors)):
        lacking = own.name if own.tax_included is None else ", ".join(unknown)
        yield (
            f"The tax settings of {lacking} are incomplete, so listed prices are compared; "
            "give them with `webominer shop set`."
        )


def _rate_remarks(contests: Sequence[Contest]) -> Iterator[str]:
    foreign = [rival for each in contests for rival in each.rivals if rival.listed_currency != each.mine.currency]
    if converted := sorted({rival.shop for rival in foreign if rival.price is not None}):
        yield f"The prices of {', '.join(converted)} are converted at the ECB's reference rate of their day."
    if left_out := sorted({rival.shop for rival in foreign if rival.price is None}):
        yield f"There is no exchange rate for prices of {', '.join(left_out)}, so they do not count."
