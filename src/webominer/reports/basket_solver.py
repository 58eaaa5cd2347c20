"""The cheapest way to buy several items across shops, as an integer program that HiGHS solves exactly.

An order's delivery costs the highest fee among its offers, and nothing once the order reaches the shop's threshold.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from webominer.model import WebOMinerError


@dataclass(frozen=True, slots=True)
class Choice:
    """One offer of an item, which is known by its place among the quantities."""

    item: int
    shop: str
    price: Decimal
    fee: Decimal


def cheapest_plan(
    quantities: Sequence[int],
    choices: Sequence[Choice],
    thresholds: Mapping[str, Decimal],
    max_shops: int | None = None,
) -> list[int]:
    """How many to buy of each choice: as many of the items as can be had, at the least cost, at the fewest shops."""
    if not choices:
        return []
    import highspy  # with NumPy it takes longer to import than most commands take to run

    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    for option, value in {"output_flag": False, "mip_rel_gap": 0.0, "threads": 1}.items():
        solver.setOptionValue(option, value)
    amounts = [*thresholds.values(), *(amount for choice in choices for amount in (choice.price, choice.fee))]
    unit = Decimal(10) ** min(int(amount.normalize().as_tuple().exponent) for amount in amounts)
    counts = [solver.addIntegral(0, quantities[choice.item]) for choice in choices]
    by_item, by_shop = defaultdict(list), defaultdict(list)
    for choice, count in zip(choices, counts, strict=True):
        by_item[choice.item].append(count)
        by_shop[choice.shop].append((choice, count))

    # Each order is placed at one of its shop's fees, or free; it may hold the offers whose fee is no higher.
    orders, costs = [], []
    for shop, offered in by_shop.items():
        goods = solver.qsum(float(choice.price / unit) * count for choice, count in offered)
        at_fee = {fee: solver.addBinary() for fee in sorted({choice.fee for choice, _ in offered})}
        free = [solver.addBinary()] if shop in thresholds and any(at_fee) else []
        if free:
            solver.addConstr(goods >= float(thresholds[shop] / unit) * free[0])
        for choice, count in offered:
            carrying = [*free, *(order for fee, order in at_fee.items() if fee >= choice.fee)]
            solver.addConstr(count <= quantities[choice.item] * solver.qsum(carrying))
        solver.addConstr(solver.qsum([*free, *at_fee.values()]) <= 1)
        orders += [*free, *at_fee.values()]
        costs += [goods, *(float(fee / unit) * order for fee, order in at_fee.items())]

    is_limited = max_shops is not None and max_shops < len(by_shop)
    bought = {item: solver.addIntegral(0 if is_limited else 1, 1) for item in by_item}
    for item, own in by_item.items():
        solver.addConstr(solver.qsum(own) == quantities[item] * bought[item])
    if is_limited:
        solver.addConstr(solver.qsum(orders) <= max_shops)
        solver.maximize(solver.qsum(bought.values()))
        solver.addConstr(solver.qsum(bought.values()) >= round(solver.getObjectiveValue()))
    # All orders together weigh less than the smallest difference in cost, so they only break ties.
    solver.minimize(solver.qsum(costs) + solver.qsum(orders) / (len(by_shop) + 1))
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        raise WebOMinerError("No cheapest plan could be worked out; try again with fewer items or smaller quantities.")
    return [round(count) for count in solver.vals(counts)]
