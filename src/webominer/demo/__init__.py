"""Three made-up shops, served on loopback. Nothing in the miner knows them."""

from webominer.demo.server import running_shops
from webominer.demo.shops import DemoShop

__all__ = ["DemoShop", "running_shops"]
