"""Shops whose truth is known, and the events that change them from day to day."""

from dataclasses import dataclass, field
from decimal import Decimal
from random import Random

_MODELS = [start + end for start in ("Ar", "Bel", "Cor", "Dun", "El", "Fen", "Gal") for end in ("ika", "ondo", "usa")]
_MODELS += [start + end for start in ("Hal", "Is", "Jor", "Kel", "Lum", "Mor") for end in ("ette", "avi", "oria")]
_KINDS = ("Lamp", "Desk", "Kettle", "Stool", "Mirror", "Basket", "Clock")
_SIZES = ("Small", "Medium", "Large", "Giant")
_FEWEST_IN_A_CATEGORY = 4
ENDINGS = ("not found", "soft not found", "discontinued", "to category", "to another item")


@dataclass
class Offer:
    """What the shop asks for a simple item or for one variant."""

    price: Decimal
    regular_price: Decimal | None = None
    in_stock: bool = True
    on_sale: bool = True


@dataclass
class Item:
    """`model` is the word of its name that never changes. `offers` is by size, or under None for a simple item."""

    model: str
    name: str
    slug: str
    category: int
    offers: dict[str | None, Offer]
    ending: str | None = None
    preselected: int = 0

    @property
    def live(self):
        return {} if self.ending else {size: offer for size, offer in self.offers.items() if offer.on_sale}


@dataclass
class Shop:
    """`mode` is how it is crawled: by its `lists`, with `details`, or at `tracked` addresses.

    `fault` is what is wrong with the whole shop today, and `misprint` the model whose price has lost two digits.
    """

    mode: str
    chance: Random
    items: list[Item] = field(default_factory=list)
    categories: list[str] = field(default_factory=lambda: ["living", "kitchen"])
    redirects: dict[str, Item | int] = field(default_factory=dict)
    design: int = 0
    fault: str | None = None
    misprint: str | None = None
    diary: list[str] = field(default_factory=list)
    _misprinted: set[str] = field(default_factory=set)
    _touched: set[str] = field(default_factory=set)

    def __post_init__(self):
        self._unused = _MODELS[:12]
        self.chance.shuffle(self._unused)  # every shop starts with most of the same twelve, so that offers match
        self._unused += _MODELS[12:]
        for number in range(2 * _FEWEST_IN_A_CATEGORY + 2):
            self._add(number % 2, with_sizes=number < 2)

    def truth(self):
        """Each offer on sale, by model and size."""
        return {(item.model, size): offer for item in self.items for size, offer in item.live.items()}

    def listed(self, category):
        return [item for item in self.items if item.live and item.category == category]

    def next_day(self):
        self.fault = self.misprint = None
        self._touched.clear()
        events = [event for event, weight in _EVENTS.items() for _ in range(weight)]
        for event in self.chance.sample(events, self.chance.randint(1, 3)):
            if what := event(self):
                self.diary.append(f"{event.__name__} {what}")

    def _amount(self):
        return Decimal(self.chance.randint(2000, 9000)) / 100 + Decimal("0.00")

    def _add(self, category, *, with_sizes=False, slug=None):
        model = self._unused.pop(0)
        kind = _KINDS[_MODELS.index(model) % len(_KINDS)]
        offers = {size: Offer(self._amount()) for size in (_SIZES[:2] if with_sizes else [None])}
        self.items.append(Item(model, f"Acme {model} {kind}", slug or f"{model}-{kind}".lower(), category, offers))
        self._touched.add(model)
        return model

    def _pick(self, fits=lambda item: item.live):
        """An item that nothing else has happened to today."""
        if not (choices := [item for item in self.items if fits(item) and item.model not in self._touched]):
            return None
        self._touched.add((item := self.chance.choice(choices)).model)
        return item

    def _pick_offer(self):
        item = self._pick()
        return item, self.chance.choice(list(item.live.values()))

    def _is_spare(self, item):
        return item.live and len(self.listed(item.category)) > _FEWEST_IN_A_CATEGORY

    def reprice(self):
        item, offer = self._pick_offer()
        offer.price, offer.regular_price = self._amount(), None
        return item.model

    def begin_or_end_sale(self):
        item, offer = self._pick_offer()
        if offer.regular_price:
            offer.price, offer.regular_price = offer.regular_price, None
        else:
            offer.price, offer.regular_price = round(offer.price * Decimal("0.8"), 2), offer.price
        return item.model

    def sell_out_or_restock(self):
        item, offer = self._pick_offer()
        offer.in_stock = not offer.in_stock
        return item.model

    def launch(self):
        if self._unused and self.mode != "tracked":
            return self._add(self.chance.randrange(2), with_sizes=self.chance.random() < 0.3)
        return None

    def withdraw(self):
        if item := self._pick(self._is_spare):
            item.ending = self.chance.choice(ENDINGS)
            return f"{item.model}: {item.ending}"
        return None

    def bring_back(self):
        if item := self._pick(lambda item: item.ending in ENDINGS):
            item.ending = None
            for offer in item.offers.values():
                offer.price, offer.regular_price = self._amount(), None
            return item.model
        return None

    def reuse_address(self):
        # A tracked address that redirects to a stranger is the ending "to another item": nobody follows the stranger.
        moved = [item for item in self.redirects.values() if self.mode == "tracked"]
        if self._unused and (item := self._pick(lambda item: item.live and item not in moved)):
            item.ending = "replaced"
            return f"{item.model} for {self._add(item.category, slug=item.slug)}"
        return None

    def rename_address(self):
        item = self._pick()
        if redirects := self.mode == "tracked" or self.chance.random() < 0.5:
            self.redirects[f"/product/{item.slug}"] = item
        item.slug = f"{item.model.lower()}-{len(self.diary)}"
        return f"{item.model}, {'with' if redirects else 'without'} a redirect"

    def rename_category(self):
        number = self.chance.randrange(2)
        if self.chance.random() < 0.5:
            self.redirects[f"/{self.categories[number]}"] = number
        self.categories[number] = f"{('living', 'kitchen')[number]}-{'abcdefghij'[len(self.diary) % 10]}x"
        self.redirects.pop(f"/{self.categories[number]}", None)
        return self.categories[number]

    def move_to_other_category(self):
        if item := self._pick(self._is_spare):
            item.category = 1 - item.category
            return item.model
        return None

    def reword(self):
        item = self._pick()
        item.name = item.name.removesuffix(" Classic") if item.name.endswith("Classic") else f"{item.name} Classic"
        return item.model

    def add_or_drop_size(self):
        if not (item := self._pick(lambda item: item.live and None not in item.offers)):
            return None
        size = self.chance.choice(_SIZES)
        if size not in item.offers:
            item.offers[size] = Offer(self._amount())
        elif len(item.live) > 2 or size not in item.live:
            item.offers[size].on_sale = not item.offers[size].on_sale
        item.preselected += 1
        return f"{item.model} {size}"

    def redesign(self):
        self.design += 1
        return self.design

    def fail(self):
        self.fault = self.chance.choice(("outage", "list not found", "list redirected", "reordering", "without tax"))
        return self.fault

    def lose_two_digits(self):
        if item := self._pick(lambda item: None in item.live and item.model not in self._misprinted):
            self.misprint = item.model
            self._misprinted.add(item.model)
        return self.misprint


_EVENTS = {
    Shop.reprice: 4,
    Shop.begin_or_end_sale: 2,
    Shop.sell_out_or_restock: 2,
    Shop.launch: 2,
    Shop.withdraw: 3,
    Shop.bring_back: 2,
    Shop.reuse_address: 1,
    Shop.rename_address: 2,
    Shop.rename_category: 1,
    Shop.move_to_other_category: 1,
    Shop.reword: 1,
    Shop.add_or_drop_size: 2,
    Shop.redesign: 1,
    Shop.fail: 3,
    Shop.lose_two_digits: 1,
}
