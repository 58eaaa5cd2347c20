"""Watching a named list for its basket to cost no more than a target."""

from webominer.reports.basket import plan_basket
from webominer.search.rates import money
from webominer.warehouse import Warehouse
from webominer.warehouse.alerts.outbox import raise_alert
from webominer.warehouse.products.shopping_lists import all_lists, change_list


def check_basket_watches(warehouse: Warehouse) -> list[str]:
    """Queue an alert for each basket that has newly come within its target, and return their titles.

    A basket that lacks an item or rests on an old or untaxed price says nothing either way.
    """
    with warehouse.read() as connection:
        watched = [each for each in all_lists(connection) if each.below and each.items]
        baskets = [plan_basket(connection, each.items, each.currency) for each in watched]
    titles = []
    for named, basket in zip(watched, baskets, strict=True):
        is_met = bool(named.below and basket.total <= named.below)
        is_unsure = any(each.stale or each.before_tax for order in basket.shops for each in order.offers)
        if basket.missing or is_unsure or is_met == named.met:
            continue
        with warehouse.write() as connection:
            if named not in all_lists(connection, locking=True):  # another process has checked or changed it
                continue
            change_list(connection, named.id, met=is_met)
            if is_met and named.below:
                total, target = money(basket.total, basket.currency), money(named.below, basket.currency)
                titles.append(title := f"{named.name}: the basket costs {total}, within your target of {target}")
                lines = [
                    f"{order.shop}: {each.quantity} × {each.name}, {money(each.total, basket.currency)}"
                    + (f" {each.url}" if each.url else "")
                    for order in basket.shops
                    for each in order.offers
                ]
                raise_alert(connection, "basket", title, "\n".join([*lines, *basket.remarks]), named.targets)
    return titles
