"""Three made-up shops, served on loopback. Nothing in the miner knows them."""

from webominer.demo.catalogue import Item, Listing
from webominer.demo.server import running_shops
from webominer.demo.shops import DemoShop, demo_shops

__all__ = ["DemoShop", "Item", "Listing", "demo_shops", "running_shops"]
