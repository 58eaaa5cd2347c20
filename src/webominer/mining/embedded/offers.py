"""The terms of a schema.org `Offer`: its price, stock, tax and delivery cost."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Any

from webominer.mining.embedded.linked_data import Graph, Item, term, types_of
from webominer.mining.embedded.values import currency_of, declared_amount, flag_of, number_of, text_of
from webominer.mining.money import MoneyFormat
from webominer.model import Availability, Condition, Product

_SOLD_OUT = re.compile(r"out.?(?:of.?)?stock|sold.?out|discontinued|reserved|unavailable|not.?available|^oos$")
_IN_STOCK = re.compile(
    r"(?:in|low).?stock|limitedavailability|onlineonly|instoreonly|pre.?order|presale|back.?order|madetoorder"
)
_CONDITIONS: tuple[Condition, ...] = ("refurbished", "used", "new")
_CHARGES = frozenset(("deliverychargespecification", "paymentchargespecification"))
_CONDITIONAL = frozenset(("validForMemberTier", "priceComponentType", "billingDuration", "billingIncrement"))
_CURRENT_TYPES = ("saleprice", "", "regularprice")
_REGULAR_TYPES = ("strikethroughprice", "listprice", "regularprice", "msrp", "srp")


def availability_of(value: Any) -> Availability | None:
    text = (text_of(value, "@id") or "").lower()
    return "OutOfStock" if _SOLD_OUT.search(text) else "InStock" if _IN_STOCK.search(text) else None


def condition_of(value: Any) -> Condition | None:
    name = term(text_of(value, "@id"))
    return next((condition for condition in _CONDITIONS if name.startswith(condition)), None)


class OfferReader:
    def __init__(self, graph: Graph, money: MoneyFormat) -> None:
        self.graph, self.money = graph, money

    def offers(self, item: Item) -> list[Item]:
        """A product's offers that anyone can take. An `AggregateOffer` stands for its offers when they have prices."""
        groups = self.graph.items(item.get("offers") or item.get("Offers")) or ([item] if "price" in item else [])
        found = []
        for group in groups:
            shared = {key: group[key] for key in ("priceCurrency", "availability") if key in group}
            inner = [shared | offer for offer in self.graph.items(group.get("offers"))]
            found += inner if any("price" in offer or "priceSpecification" in offer for offer in inner) else [group]
        return [offer for offer in found if self._is_for_anyone(offer)] or found

    def terms(self, offer: Item, product: Product) -> Product:
        """The product on the terms of this offer."""
        by_type: dict[str, Item] = {}
        for part in self.graph.items(offer.get("priceSpecification")):
            if self._is_for_anyone(part) and self._is_for_one_item(part) and not types_of(part) & _CHARGES:
                by_type.setdefault(term(part.get("priceType")), part)
        sources = [offer, *(by_type[kind] for kind in _CURRENT_TYPES if kind in by_type)]
        codes = (currency_of(source.get("priceCurrency"), self.money) for source in (*sources, *by_type.values()))
        currency = next(filter(None, codes), None)
        price = self.amount([s.get(key) for s in sources for key in ("price", "lowPrice", "minPrice")], currency)
        regular = self.amount([by_type[kind].get("price") for kind in _REGULAR_TYPES if kind in by_type], currency)
        same_price = (source for source in sources if self.amount([source.get("price")], currency) == price)
        taxed = (flag_of(source.get("valueAddedTaxIncluded")) for source in same_price)
        return replace(
            product,
            price=price,
            regular_price=regular if price and regular and regular > price else None,
            currency=(currency or self.money.currency("")) if price else None,
            availability=availability_of(offer.get("availability")),
            seller=text_of(self.graph.first(offer.get("seller")), "name"),
            shipping=self._shipping(offer, currency),
            tax_included=next((flag for flag in taxed if flag is not None), None) if price else None,
        )

    def amount(self, candidates: list[Any], currency: str | None) -> Decimal | None:
        """The first of the candidates that is a positive amount."""
        return next(filter(None, (declared_amount(value, self.money, currency) for value in candidates if value)), None)

    def _is_for_anyone(self, item: Item) -> bool:
        least = (
            number_of(quantity.get("minValue")) or 0 for quantity in self.graph.items(item.get("eligibleQuantity"))
        )
        is_lease = term(item.get("businessFunction")) == "leaseout"
        return not (is_lease or any(item.get(key) for key in _CONDITIONAL) or any(count > 1 for count in least))

    def _is_for_one_item(self, specification: Item) -> bool:
        """A price with a reference quantity is per kilogram or per month, unless that quantity is one piece."""
        return all(
            number_of(quantity.get("value")) == 1 and quantity.get("unitCode") in ("C62", "H87", "EA")
            for quantity in self.graph.items(specification.get("referenceQuantity"))
        )

    def _shipping(self, offer: Item, currency: str | None) -> Decimal | None:
        """The delivery cost, when all destinations and speeds have the same."""
        costs = set()
        for details in self.graph.items(offer.get("shippingDetails")):
            for rate in self.graph.items(details.get("shippingRate")):
                is_comparable = currency_of(rate.get("currency"), self.money) in (None, currency)
                cost = Decimal(0) if number_of(rate.get("value")) == 0 else self.amount([rate.get("value")], currency)
                costs.add(cost if is_comparable else None)
        return costs.pop() if len(costs) == 1 else None
