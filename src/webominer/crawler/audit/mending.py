"""Mending: finding the part of the cards that the items' own pages agree with, and making it the field's role."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from webominer.crawler.audit.comparing import SAME_NAME, Difference, ItemPage, compare, likeness
from webominer.crawler.cards import Card, is_link_of
from webominer.crawler.visits import Visit
from webominer.loading.site_reader import MinedCards
from webominer.mining.products import CardReading
from webominer.mining.products.texts import Text
from webominer.wrappers import Wrapper
from webominer.wrappers.corrections import correct, offers_of

MENDABLE = ("price", "regular_price", "name")
_LEAST_PROOF = 2  # one card's other amount can equal its page's price by chance
_MOST_TRIES = 12  # for each field


class ListPage:
    """A list page of the run. It is mined again, by `read`, only if its cards have to be looked at more closely."""

    def __init__(self, visit: Visit, read: Callable[[Visit], MinedCards]) -> None:
        self.visit = visit
        self.read = cache(partial(read, visit))

    def reading_of(self, card: Card) -> CardReading | None:
        pairs = zip(self.read().mined.page.products, self.read().readings, strict=False) if self.visit.template else ()
        return next((reading for product, reading in pairs if is_link_of(product.url, card.url)), None)

    def texts_of(self, card: Card) -> list[str]:
        reading = self.reading_of(card)
        return [text.text for text in _texts(reading)] if reading else []


@dataclass(frozen=True, slots=True)
class Check:
    """A card of the list page `listing`, compared with its item's own page."""

    card: Card
    listing: ListPage
    item: ItemPage
    differences: Sequence[Difference]

    def differs(self, *fields: str) -> bool:
        return any(difference.field in fields for difference in self.differences)

    @property
    def disagreements(self) -> list[Difference]:
        return [difference for difference in self.differences if not difference.minor]


def mend(wrapper: Wrapper, checks: Sequence[Check]) -> tuple[Wrapper, list[str], Sequence[Check]]:
    """The wrapper with the roles that the checks prove, the fields that changed, and the checks as they then stand."""
    fields = []
    for field in MENDABLE:
        mended, after = _mend_field(wrapper, checks, field)
        if _wrong(checks, field) - _wrong(after, field) >= _LEAST_PROOF:
            wrapper, checks = mended, after
            fields.append(field)
    return wrapper, fields, checks


def _wrong(checks: Sequence[Check], field: str) -> int:
    return sum(check.differs(field) for check in checks)


def _mend_field(wrapper: Wrapper, checks: Sequence[Check], field: str) -> tuple[Wrapper, Sequence[Check]]:
    """Correct one wrong card after another, keeping each correction that puts cards right and none wrong."""
    tries = 0
    for place in range(len(checks)):
        for node, text in _rivals(checks[place], field) if checks[place].differs(field) else ():
            if (tries := tries + 1) > _MOST_TRIES:
                return wrapper, checks
            tried = correct(wrapper, checks[place].listing.read().context, field, node, text, by_audit=True)
            after = _checked_again(tried, checks) if tried is not wrapper else None
            if after and not after[place].differs(field) and all(map(_is_no_worse, after, checks)):
                wrapper, checks = tried, after
                break
    return wrapper, checks


def _rivals(check: Check, field: str) -> Iterator[tuple[int, str]]:
    """The parts of the card that say what the item's page does, each as its node and its text."""
    if not (reading := check.listing.reading_of(check.card)):
        return
    if field == "name":
        ranked = sorted(
            ((likeness(text.text, check.item.product.name), text) for text in _texts(reading)),
            key=lambda pair: -pair[0],
        )
        yield from (
            (text.nodes[0] if text.nodes else text.holder, text.text) for score, text in ranked if score >= SAME_NAME
        )
        return
    flow = check.listing.read().context.document.flow.string
    stated = {check.item.price, check.item.product.price} if field == "price" else {check.item.product.regular_price}
    for amount in reading.pricing.amounts:
        # An item's page that asks the price which its card strikes out is likelier out of date, or misread.
        if amount.value in stated and not (field == "price" and "struck through" in amount.evidence):
            yield amount.mark.first, flow[amount.mark.start : amount.mark.stop]


def _texts(reading: CardReading) -> list[Text]:
    """A card's texts, also those that stand in several elements."""
    return list({text.text: text for text in (*reading.naming.candidates, *reading.naming.texts)}.values())


def _checked_again(wrapper: Wrapper, checks: Sequence[Check]) -> list[Check] | None:
    """The checks with the cards as this wrapper reads them; None if it loses one."""
    offers = {page: offers_of(wrapper, page.read().context) for page in {check.listing for check in checks}}
    again = []
    for check in checks:
        product = next((one for one in offers[check.listing] if is_link_of(one.url, check.card.url)), None)
        if not product or not product.price:
            return None
        read = {name: getattr(product, name) for name in (*MENDABLE, "currency", "tax_included")}
        card = check.card._replace(**read)
        if (differences := compare(card, check.item, partial(check.listing.texts_of, card))) is None:
            return None
        again.append(replace(check, card=card, differences=differences))
    return again


def _is_no_worse(after: Check, before: Check) -> bool:
    """A wrong price hides every other difference of its card, so none that appears in its place counts as new."""
    new = {one.field for one in after.differences} - {one.field for one in before.differences}
    return not new or (before.differs("price") and "name" not in new)
