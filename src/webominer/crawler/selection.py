"""Which sites a command means."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from webominer.crawler.config import read_addresses, read_config, sites_of
from webominer.crawler.schedule import scheduled_sites, site_of_shop
from webominer.crawler.site import Site
from webominer.model import UsageError
from webominer.warehouse import Warehouse, WarehouseError
from webominer.warehouse.shops import find_shop

DEFAULT_CONFIG = Path("shops.toml")


@dataclass(frozen=True, slots=True)
class Selection:
    """`shops` narrows the file's shops, or without a file names stored ones. `settings` outrank the file's.

    `scheduled` lets the stored shops that have a re-crawl interval stand in when nothing else is named.
    """

    db: str
    start: Sequence[str] = ()
    address_file: Path | None = None
    config: Path | None = None
    shops: Sequence[str] = ()
    scheduled: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)

    def sites(self) -> list[Site]:
        typed = sites_of(self.start, read_addresses(self.address_file) if self.address_file else ())
        if typed and self.shops and not self.config:
            raise UsageError("--shop picks a known shop; give either it or addresses.")
        config = self.config or (DEFAULT_CONFIG if not typed and DEFAULT_CONFIG.exists() else None)
        sites = typed + self._chosen(read_config(config), config) if config else typed or self._stored()
        if not sites:
            raise UsageError("There is nothing to crawl; give a shop's address, or --config shops.toml.")
        return [site.with_settings(self.settings) for site in sites]

    def _chosen(self, sites: list[Site], config: Path) -> list[Site]:
        by_name = {site.shop.casefold(): site for site in sites}
        if any(name.casefold() not in by_name for name in self.shops):
            by_name = self._by_stored_name(sites) | by_name
        for name in self.shops:
            if name.casefold() not in by_name:
                raise UsageError(f"{config} has no shop {name!r}; choose from {', '.join(s.shop for s in sites)}.")
        return [by_name[name] for name in dict.fromkeys(map(str.casefold, self.shops))] or sites

    def _by_stored_name(self, sites: list[Site]) -> dict[str, Site]:
        """The sites by what the warehouse calls their shops, which may have been renamed."""
        with suppress(WarehouseError), Warehouse.open(self.db) as warehouse, warehouse.read() as connection:
            return {shop.name.casefold(): site for site in sites if (shop := site.stored_shop(connection))}
        return {}

    def _stored(self) -> list[Site]:
        if not self.shops and not self.scheduled:
            return []
        with Warehouse.open(self.db) as warehouse, warehouse.read() as connection:
            return [site_of_shop(find_shop(connection, name)) for name in self.shops] or scheduled_sites(connection)
