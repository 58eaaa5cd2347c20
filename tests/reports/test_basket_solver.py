from collections import defaultdict
from decimal import Decimal
from itertools import combinations_with_replacement, product

from hypothesis import given
from hypothesis import strategies as st

from webominer.reports.basket_solver import Choice, cheapest_plan

SHOPS = st.sampled_from("ABCD")
PRICES = st.integers(1, 4000).map(lambda cents: Decimal(cents) / 100)
FEES = st.sampled_from(["0", "2.99", "4.90", "12"]).map(Decimal)


@st.composite
def baskets(draw):
    quantities = draw(st.lists(st.integers(1, 2), min_size=1, max_size=4))
    offers = (draw(st.lists(st.tuples(SHOPS, PRICES, FEES), max_size=3)) for _ in quantities)
    choices = [Choice(item, *offer) for item, own in enumerate(offers) for offer in own]
    return quantities, choices, draw(st.dictionaries(SHOPS, PRICES)), draw(st.none() | st.integers(1, 3))


def worth(bought, thresholds):
    """Smaller is better: more items, then a lower cost, then fewer shops."""
    orders = defaultdict(list)
    for choice in bought:
        orders[choice.shop].append(choice)
    cost = 0
    for shop, order in orders.items():
        goods = sum(choice.price for choice in order)
        cost += goods + (0 if shop in thresholds and goods >= thresholds[shop] else max(choice.fee for choice in order))
    return -len({choice.item for choice in bought}), cost, len(orders)


@given(baskets())
def test_the_plan_is_as_good_as_the_best_of_all_plans(basket):
    quantities, choices, thresholds, max_shops = basket
    ways = [
        [(), *combinations_with_replacement([choice for choice in choices if choice.item == item], quantity)]
        for item, quantity in enumerate(quantities)
    ]
    every_plan = (worth([choice for way in plan for choice in way], thresholds) for plan in product(*ways))

    counts = cheapest_plan(quantities, choices, thresholds, max_shops)

    bought = [choice for choice, count in zip(choices, counts, strict=True) for _ in range(count)]
    assert worth(bought, thresholds) == min(plan for plan in every_plan if plan[2] <= (max_shops or 4))
    assert all(sum(choice.item == item for choice in bought) in (0, n) for item, n in enumerate(quantities))


def test_a_cent_short_of_the_threshold_pays_delivery():
    choices = [Choice(0, "A", Decimal("49999.99"), Decimal(5)), Choice(0, "B", Decimal(50001), Decimal(0))]

    assert cheapest_plan([1], choices, {"A": Decimal(50000)}) == [0, 1]
    assert cheapest_plan([1], choices, {"A": Decimal("49999.99")}) == [1, 0]
