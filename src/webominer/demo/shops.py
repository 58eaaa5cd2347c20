"""The three shops: what each stocks, at what price, and how it words and addresses things."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from webominer.demo.catalogue import ARMS, ITEMS, KEYBOARDS, MONITORS, Item, ShopItem

_SALE_FACTOR = Decimal("0.85")


@dataclass(frozen=True, slots=True)
class Style:
    """A shop's template, and the patterns of its names and addresses."""

    template: str
    headings: Mapping[str, str]
    names: Mapping[str, str]
    list_path: str
    page_suffix: str
    item_path: str
    search_path: str
    search_field: str
    page_size: int
    feed_path: str | None = None


@dataclass(slots=True)
class DemoShop:
    """`listings` is keyed by model number, and may be changed while the shop is served.

    `url` is set while it is served. A shop that is `down` answers 503 to everything.
    """

    name: str
    region: str
    language: str
    currency: str
    style: Style
    listings: dict[str, ShopItem] = field(default_factory=dict)
    url: str = ""
    down: bool = False

    def update(self, model: str, **changes: Any) -> None:
        """As in `shop.update("S17D310", price=Decimal("99.99"), in_stock=False)`."""
        self.listings[model] = replace(self.listings[model], **changes)

    def also_bought(self, listing: ShopItem) -> list[ShopItem]:
        """For a monitor, the smallest arm that carries it, and a keyboard."""
        stocked = sorted(self.listings.values(), key=lambda other: (other.item.inches, other.price))
        arms = [other for other in stocked if other.item.category == ARMS and other.item.inches >= listing.item.inches]
        keyboards = [other for other in stocked if other.item.category == KEYBOARDS]
        keyboard = random.Random(listing.sku).sample(keyboards, min(len(keyboards), 1))
        return [*arms[:1], *keyboard] if listing.item.category == MONITORS else []

    def item_path(self, listing: ShopItem) -> str:
        slug = re.sub(r"[^a-z0-9]+", "-", f"{listing.item.brand} {listing.item.model} {listing.item.features}".lower())
        return self.style.item_path.format(slug=slug, sku=listing.sku)

    def item_url(self, listing: ShopItem) -> str:
        return self.url.rstrip("/") + self.item_path(listing)

    @property
    def catalogue(self) -> str:
        """The setting by which it is crawled: its feed's address, if it has one."""
        return self.url.rstrip("/") + self.style.feed_path if self.style.feed_path else "auto"

    def list_path(self, category: str, page: int = 1) -> str:
        slug = self.style.headings[category].lower().replace(" ", "-")
        return self.style.list_path.format(slug=slug) + (self.style.page_suffix.format(page) if page > 1 else "")


_GRID = Style(
    template="grid.html",
    headings={MONITORS: "Monitors", ARMS: "Monitor Arms", KEYBOARDS: "Keyboards"},
    names={
        MONITORS: '{brand} {model} {inches}" {features} Monitor',
        ARMS: '{brand} {model} {features} Monitor Arm for Samsung, LG and Dell Monitors up to {inches}"',
        KEYBOARDS: "{brand} {model} {features} Keyboard",
    },
    list_path="/collections/{slug}",
    page_suffix="?page={}",
    item_path="/products/{slug}",
    search_path="/search",
    search_field="q",
    page_size=8,
)
_TABLE = Style(
    template="table.html",
    headings={MONITORS: "Computer Monitors", ARMS: "Mounts and Arms", KEYBOARDS: "Keyboards"},
    names={
        MONITORS: "{brand} {inches}-inch {features} Monitor ({model})",
        ARMS: "{brand} {features} Monitor Arm, fits Samsung up to {inches}-inch ({model})",
        KEYBOARDS: "{brand} {features} Keyboard ({model})",
    },
    list_path="/catalog.asp?dept={slug}",
    page_suffix="&pg={}",
    item_path="/item.asp?no={sku}",
    search_path="/find.asp",
    search_field="keywords",
    page_size=10,
    feed_path="/feed.xml",
)
_ROWS = Style(
    template="rows.html",
    headings={MONITORS: "Monitore", ARMS: "Monitorhalterungen", KEYBOARDS: "Tastaturen"},
    names={
        MONITORS: "{brand} {model} Monitor {centimetres} cm ({inches} Zoll) {features}",
        ARMS: "{brand} {model} {features} Monitorarm für Monitore bis {inches} Zoll",
        KEYBOARDS: "{brand} {model} Tastatur {features}",
    },
    list_path="/kategorie/{slug}/",
    page_suffix="seite/{}/",
    item_path="/artikel/{slug}-{sku}.html",
    search_path="/suche",
    search_field="begriff",
    page_size=6,
)


def demo_shops() -> list[DemoShop]:
    """Fresh shops, the same on every call, with overlapping catalogues."""
    return [
        _stocked(
            DemoShop("Pixel Depot", "Windsor", "en-US", "USD", _GRID),
            level=1.0,
            without={"KB222Q", "KB527"},
            on_sale={"S17P450", "27GR860", "AG-220"},
            sold_out={"GW2495T"},
        ),
        _stocked(
            DemoShop("Computer Barn", "Windsor", "en-US", "USD", _TABLE),
            level=0.97,
            without={"S17T700", "34WR650", "VA279HQ", "DW-490", "K8-V4"},
            on_sale={"S24F365", "E1726S"},
            sold_out={"S22F335"},
        ),
        _stocked(
            DemoShop("Bildschirmhaus", "Berlin", "de-DE", "EUR", _ROWS),
            level=0.92,
            without={"V178B", "P2427HE", "DW-17S", "EJ-B3550"},
            on_sale={"S27G525", "K385"},
            sold_out={"U2727QX"},
        ),
    ]


def _stocked(shop: DemoShop, level: float, without: set[str], on_sale: set[str], sold_out: set[str]) -> DemoShop:
    """`level` is the shop's price level in its own currency, against the usual price in dollars."""
    for item in ITEMS:
        if item.model not in without:
            listing = _listing(shop, item, level)
            if item.model in on_sale:
                listing = replace(
                    listing, price=_shelf_price(listing.price * _SALE_FACTOR), regular_price=listing.price
                )
            shop.listings[item.model] = replace(listing, in_stock=item.model not in sold_out)
    return shop


def _listing(shop: DemoShop, item: Item, level: float) -> ShopItem:
    chance = random.Random(f"{shop.name} {item.model}")
    words = {"brand": item.brand, "model": item.model, "features": item.features, "inches": item.inches}
    return ShopItem(
        item=item,
        name=shop.style.names[item.category].format(centimetres=round(item.inches * 2.54), **words),
        sku=str(chance.randrange(100_000, 1_000_000)),
        price=_shelf_price(Decimal(item.dollars * level * chance.uniform(0.95, 1.05))),
        regular_price=None,
        in_stock=True,
        rating=round(chance.uniform(3.7, 4.9), 1),
        review_count=chance.randrange(4, 400),
    )


def _shelf_price(amount: Decimal) -> Decimal:
    return round(amount) - Decimal("0.01")
