"""The goods of the made-up shops. The brands exist; the models, numbers and prices do not."""

from dataclasses import dataclass
from decimal import Decimal
from zlib import crc32

MONITORS, ARMS, KEYBOARDS = "monitors", "monitor-arms", "keyboards"
_DEMONSTRATION_PREFIX = "952"  # GS1 sets these numbers aside for examples, so none belongs to a real product


@dataclass(frozen=True, slots=True)
class Item:
    """`inches` is a monitor's size, or the largest size that an arm carries. `dollars` is the usual price."""

    category: str
    brand: str
    model: str
    features: str
    dollars: int
    inches: int = 0

    @property
    def gtin(self) -> str:
        digits = f"{_DEMONSTRATION_PREFIX}{crc32(self.model.encode()) % 10**9:09d}"
        total = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits))
        return f"{digits}{-total % 10}"


@dataclass(frozen=True, slots=True)
class ShopItem:
    """An item as one shop sells it. `regular_price` is set during a sale."""

    item: Item
    name: str
    sku: str
    price: Decimal
    regular_price: Decimal | None
    in_stock: bool
    rating: float
    review_count: int


ITEMS = (
    Item(MONITORS, "Samsung", "S17D310", "SXGA LED", 139, 17),
    Item(MONITORS, "Dell", "E1726S", "SXGA LED", 129, 17),
    Item(MONITORS, "LG", "24MR410", "Full HD IPS", 119, 24),
    Item(MONITORS, "Samsung", "S17P450", "SXGA IPS Pivot", 179, 17),
    Item(MONITORS, "Acer", "V178B", "SXGA LED", 99, 17),
    Item(MONITORS, "Samsung", "S24F365", "Full HD Curved", 159, 24),
    Item(MONITORS, "ASUS", "VA279HQ", "Full HD IPS 100 Hz", 169, 27),
    Item(MONITORS, "Samsung", "S17T700", "SXGA Touch", 289, 17),
    Item(MONITORS, "Dell", "U2727QX", "4K IPS USB-C", 579, 27),
    Item(MONITORS, "Samsung", "S22F335", "Full HD IPS", 109, 22),
    Item(MONITORS, "LG", "27GR860", "QHD IPS 180 Hz", 329, 27),
    Item(MONITORS, "BenQ", "GW2495T", "Full HD IPS Pivot", 149, 24),
    Item(MONITORS, "Samsung", "S27G525", "QHD Curved 165 Hz", 269, 27),
    Item(MONITORS, "Acer", "KB222Q", "Full HD VA", 89, 22),
    Item(MONITORS, "Samsung", "S32U805", "4K HDR USB-C", 449, 32),
    Item(MONITORS, "Dell", "P2427HE", "Full HD IPS USB-C", 239, 24),
    Item(MONITORS, "LG", "34WR650", "UltraWide QHD", 399, 34),
    Item(MONITORS, "Samsung", "S49G955", "Dual QHD OLED 240 Hz", 1299, 49),
    Item(ARMS, "Armiga", "AG-110", "Single", 39, 27),
    Item(ARMS, "Armiga", "AG-220", "Dual", 69, 27),
    Item(ARMS, "Deskwing", "DW-17S", "Compact", 25, 17),
    Item(ARMS, "Deskwing", "DW-490", "Heavy-Duty", 129, 49),
    Item(ARMS, "Levara", "LV-32G", "Gas-Spring", 55, 32),
    Item(KEYBOARDS, "Logitech", "K385", "Bluetooth", 45),
    Item(KEYBOARDS, "Cherry", "KC-1150", "USB", 22),
    Item(KEYBOARDS, "Keychron", "K8-V4", "RGB Hot-Swap", 99),
    Item(KEYBOARDS, "Dell", "KB527", "Slim USB", 29),
    Item(KEYBOARDS, "Samsung", "EJ-B3550", "Bluetooth Mini", 49),
)
