"""A suggested price for each own product, with its reason.

A price is found in four steps: follow the rivals, keep to the largest step, keep between floor and ceiling, and take
the ending. A later step outranks an earlier one, but an ending is taken only where it breaks none of the limits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import cache
from statistics import median
from typing import NamedTuple

from webominer.model import MAX_AMOUNT
from webominer.reports.market import Contest, Market, RivalPrice
from webominer.reports.position import best_by_shop
from webominer.reports.repricing.rules import Policy, Rule, Rules
from webominer.search.rates import money
from webominer.values.amounts import precision
from webominer.warehouse.offers.own_range import OwnOffer
from webominer.warehouse.shops import Shop


@dataclass(frozen=True, slots=True)
class Suggestion:
    """What an own product should cost, and why. The margins are in percent of the price without tax.

    `rival_price` is the price that is followed: that of `rival`, or a median. `rule` is the line of the rule applied.
    """

    sku: str | None
    name: str
    price: Decimal
    cost: Decimal | None
    suggested_price: Decimal
    reason: str
    currency: str | None
    change: Decimal
    change_percent: float
    margin: float | None
    suggested_margin: float | None
    rival: str | None
    rival_price: Decimal | None
    rival_url: str | None
    floor: Decimal | None
    ceiling: Decimal | None
    rule: int | None
    offer_id: int
    product_id: int | None


@dataclass(frozen=True, slots=True)
class Repricing:
    """The suggestions for a shop, the largest change first."""

    shop: str
    suggestions: tuple[Suggestion, ...]
    remarks: tuple[str, ...]

    @property
    def summary(self) -> str:
        raised = sum(each.change > 0 for each in self.suggestions)
        lowered = sum(each.change < 0 for each in self.suggestions)
        return f"{raised:,} to raise, {lowered:,} to lower, {len(self.suggestions) - raised - lowered:,} to keep"


class _Limit(NamedTuple):
    amount: Decimal
    name: str


def reprice(market: Market, rules: Rules, *, is_whole_range: bool = True) -> Repricing:
    """Only for the whole range is a rule that fits no product remarked on."""
    suggestions, used = [], set[int]()
    for contest, (policy, fitting) in zip(market.contests, rules.policies(market.contests), strict=True):
        suggestions.append(suggest(contest, policy, market.own, fitting))
        used.update(rule.line for rule in fitting)
    suggestions.sort(key=lambda each: (-abs(each.change_percent), not each.change, each.name))
    idle = [str(rule.line) for rule in rules.rules if rule.line not in used] if is_whole_range else []
    return Repricing(market.own.name, tuple(suggestions), (*market.remarks, *_remarks(market, idle)))


def _remarks(market: Market, idle_rules: Sequence[str]) -> Iterator[str]:
    own = [contest.mine for contest in market.contests]
    if idle_rules:
        yield f"No product fits the rule at line {', '.join(idle_rules)}; check its brand, category or SKU."
    if any(mine.cost and _tax_factor(mine, market.own) is None for mine in own):
        yield "Your prices include tax at an unknown rate, so margins are unknown; give it with `shop set --tax-rate`."
    if market.own.tax_rate and any(_includes_tax(mine, market.own) is None for mine in own):
        yield "Margins take your prices to be without tax; if they include it, say so with `shop set --tax-included`."
    if bare := sum(not (mine.cost or mine.min_price) for mine in own):
        yield f"Products without a cost or a min_price, which are never lowered: {bare:,}."


def suggest(contest: Contest, policy: Policy, shop: Shop, rules: Sequence[Rule] = ()) -> Suggestion:
    mine, tax = contest.mine, _tax_factor(contest.mine, shop)
    counted, ignored = _sort_rivals((*contest.rivals, *contest.unpriced), policy)
    followed, aim, how = _aim(mine, policy, counted)
    floor, ceiling = _floor(mine, policy, tax, is_moving=followed is not None), _ceiling(mine, policy)
    price, limits = _within_limits(mine, policy, aim, floor, ceiling)
    price += 0 * _smallest_coin(mine.currency)  # 60 is written as 60.00
    move = "Raise" if price > mine.price else "Lower" if price < mine.price else "Keep"
    cautions = ["You are sold out."] * (not mine.in_stock) + ["Your own price is stale."] * contest.stale
    left_out = [f"Ignored: {', '.join(ignored)}."] if ignored else []
    leader = counted[0] if followed and (policy.follow == "cheapest" or len(counted) == 1) else None
    return Suggestion(
        sku=mine.sku,
        name=mine.name,
        price=mine.price,
        cost=mine.cost,
        suggested_price=price,
        reason=" ".join((f"{move}: {'; '.join((how, *limits))}.", *left_out, *cautions)),
        currency=mine.currency,
        change=price - mine.price,
        change_percent=round(float(100 * (price - mine.price) / mine.price), 1) if mine.price else 0.0,
        margin=_margin(mine.price, mine.cost, tax),
        suggested_margin=_margin(price, mine.cost, tax),
        rival=leader.shop if leader else None,
        rival_price=followed,
        rival_url=leader.url if leader else None,
        floor=floor.amount if floor else None,
        ceiling=ceiling.amount if ceiling else None,
        rule=rules[-1].line if rules else None,
        offer_id=mine.id,
        product_id=mine.product_id,
    )


def _includes_tax(mine: OwnOffer, shop: Shop) -> bool | None:
    return shop.tax_included if mine.tax_included is None else mine.tax_included


def _tax_factor(mine: OwnOffer, shop: Shop) -> Decimal | None:
    """The own price over the same without tax. None where it includes tax at an unknown rate."""
    if not _includes_tax(mine, shop):
        return Decimal(1)
    return None if shop.tax_rate is None else 1 + shop.tax_rate / 100


def _margin(price: Decimal, cost: Decimal | None, tax: Decimal | None) -> float | None:
    return round(float(100 - 100 * cost * tax / price), 1) if cost and tax and price else None


def _sort_rivals(rivals: Sequence[RivalPrice], policy: Policy) -> tuple[Sequence[RivalPrice], list[str]]:
    """The best offer that counts of each chosen rival, and why the other chosen rivals have none."""
    counted, reasons = [], dict[str, str]()
    for rival in rivals:
        if rival.shop in policy.ignore or (policy.rivals and rival.shop not in policy.rivals):
            continue
        if reason := rival.doubt if rival.in_stock else "sold out":
            reasons.setdefault(rival.shop, f"{rival.shop} ({reason})")
        else:
            counted.append(rival)
    for rival in counted:
        reasons.pop(rival.shop, None)
    return best_by_shop(counted), list(reasons.values())


def _aim(mine: OwnOffer, policy: Policy, rivals: Sequence[RivalPrice]) -> tuple[Decimal | None, Decimal | None, str]:
    """The rivals' price that is followed, the price that it calls for, and that in words."""
    if policy.follow == "none":
        return None, None, "its rule follows no rival"
    if mine.held:
        return None, None, "a newer price of yours is held for review"
    if not (prices := [rival.price for rival in rivals if rival.price]):
        return None, None, "no rival to follow"
    if policy.follow == "median" and len(prices) > 1:
        followed, whom = _down(median(prices), mine.currency), f"the median of {len(prices)} rivals"
    else:
        followed, whom = prices[0], rivals[0].shop
    whom = f"{whom} at {money(followed, mine.currency)}"
    if not policy.undercut or not policy.undercut.size:
        return followed, followed, f"match {whom}"
    aim = max(_down(followed - policy.undercut.at(followed), mine.currency), _smallest_coin(mine.currency))
    return followed, aim, f"undercut {whom} by {policy.undercut.shown(mine.currency)}"


def _floor(mine: OwnOffer, policy: Policy, tax: Decimal | None, *, is_moving: bool) -> _Limit | None:
    """The highest of the floors. The bare cost is one only for a price that follows a rival."""
    least = max(filter(None, (mine.min_price, policy.min_price)), default=None)
    floors = [_Limit(amount, name) for amount, name in ((least, "your min_price"), (mine.map, "MAP")) if amount]
    if mine.cost and (is_moving or policy.min_margin is not None):
        margin = policy.min_margin or Decimal(0)
        amount = min(_up(100 * mine.cost * (tax or 1) / (100 - margin), mine.currency), Decimal(MAX_AMOUNT))
        floors.append(_Limit(amount, f"a margin of {margin.normalize():f}%" if margin else "your cost"))
    if not (least or (mine.cost and tax)):
        floors.append(_Limit(mine.price, f"today's price, as the {'tax rate' if mine.cost else 'cost'} is unknown"))
    return max(floors, key=lambda floor: floor.amount, default=None)


def _ceiling(mine: OwnOffer, policy: Policy) -> _Limit | None:
    lowest = min(filter(None, (mine.max_price, policy.max_price)), default=None)
    return _Limit(lowest, "your max_price") if lowest else None


def _within_limits(
    mine: OwnOffer, policy: Policy, aim: Decimal | None, floor: _Limit | None, ceiling: _Limit | None
) -> tuple[Decimal, list[str]]:
    """The price nearest to the aim that the limits and endings allow, and what held it back. No aim is today's."""
    currency, said = mine.currency, []
    low, high = floor.amount if floor else Decimal(0), ceiling.amount if ceiling else Decimal(MAX_AMOUNT)
    if floor and low > high:
        conflict = f"the floor of {money(low, currency)} ({floor.name}) is over your max_price of "
        return low, [f"{conflict}{money(high, currency)}, and prevails"]
    price = aim or mine.price
    if policy.max_step:
        step = _down(policy.max_step.at(mine.price), currency)
        lowest, highest = mine.price - step, mine.price + step
        if not lowest <= price <= highest:
            said = [f"limited to a step of {policy.max_step.shown(currency)}"]
        price = min(max(price, lowest), highest)
    if floor and price < low:
        price, said = low, [f"not under {money(low, currency)} ({floor.name})"]
    elif ceiling and price > high:
        price, said = high, [f"not over {money(high, currency)} ({ceiling.name})"]
    if policy.max_step and lowest <= price <= highest:
        low, high = max(low, lowest), min(high, highest)
    # A price that a limit keeps where it is would only move away from the rival for an ending.
    if policy.ending and (price != mine.price or (aim and not said)):
        ended = _with_ending(price, policy.ending, low, high, currency)
        rounding = "rounded down to its ending" if ended < price else "rounded up to the first ending within its limits"
        price, said = ended, said + [rounding] * (ended != price)
    return price, said


def _with_ending(
    price: Decimal, endings: Sequence[Decimal], low: Decimal, high: Decimal, currency: str | None
) -> Decimal:
    """The nearest price with one of the endings: below if the limits allow, else above, else the price as it is."""
    below, above = [], []
    for ending in endings:
        period = Decimal(10) ** (ending.adjusted() + 1) if ending >= 1 else Decimal(1)
        # An ending would move a price under it by more than half, and a currency without cents cannot have .99.
        if price >= ending and not ending % _smallest_coin(currency):
            below.append(under := price - (price - ending) % period)
            above.append(under + period)
    allowed = (each for each in (*sorted(below, reverse=True), *sorted(above)) if each and low <= each <= high)
    return next(allowed, price)


@cache
def _smallest_coin(currency: str | None) -> Decimal:
    return Decimal(10) ** -precision(currency)


def _down(amount: Decimal, currency: str | None) -> Decimal:
    return amount.quantize(_smallest_coin(currency), ROUND_FLOOR)


def _up(amount: Decimal, currency: str | None) -> Decimal:
    return amount.quantize(_smallest_coin(currency), ROUND_CEILING)
