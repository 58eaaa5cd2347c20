"""The settings by which the dashboard crawls a shop: its entry in shops.toml, else its stored plan."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from webominer.crawler.config import read_config, sites_of
from webominer.crawler.site import Site, StoredSite
from webominer.model import UsageError
from webominer.warehouse import Connection
from webominer.warehouse.runs.plans import all_plans, set_interval, store_plan
from webominer.warehouse.shops import Shop, all_shops, names_of, shop_called

# Credentials and rules stay in shops.toml, and are never copied to the warehouse.
_PLANNED = {"start", "delay", "max_pages", "details", "audit", "catalogue"}


@dataclass(frozen=True, slots=True)
class Planner:
    """`config` is read anew for each question, so that it may be edited while the dashboard runs."""

    config: Path | None = None

    def site_of(self, connection: Connection, shop: Shop) -> Site:
        if site := self._configured(names_of(connection, shop)):
            return StoredSite.checked(site.model_dump(exclude_unset=True))
        if not shop.url:
            raise UsageError(f"{shop.name} has no address to crawl; paste its address under Shops.")
        return StoredSite.checked({"name": shop.name, **all_plans(connection).get(shop.id, {"start": shop.url})})

    def site_at(self, connection: Connection, address: str, settings: Mapping[str, Any]) -> Site:
        """An address of a known shop joins those that it is already crawled from."""
        [typed] = sites_of([address])
        shop = shop_called(connection, typed.start[0])
        if configured := self._configured(names_of(connection, shop) if shop else {typed.shop.casefold()}):
            return configured.with_settings({**settings, "start": (*configured.start, *typed.start)})
        known = self.site_of(connection, shop) if shop and shop.url else typed
        return known.with_settings({**settings, "start": tuple(dict.fromkeys((*known.start, *typed.start)))})

    def scheduled(self, connection: Connection) -> list[Site]:
        """A shop with no plan was set up elsewhere, perhaps with limits unknown here, and is left to `crawl --due`."""
        planned = all_plans(connection)
        shops = (shop for shop in all_shops(connection) if shop.id in planned and shop.recrawl_seconds)
        return [self.site_of(connection, shop) for shop in shops]

    def schedule(self, connection: Connection, shop: Shop, seconds: int | None) -> None:
        if seconds:
            remember(connection, shop, self.site_of(connection, shop))
        set_interval(connection, shop.id, seconds)

    def change_plan(self, connection: Connection, shop: Shop, settings: Mapping[str, Any]) -> None:
        """Store how far and how fast a shop is crawled. None gives a setting back its default."""
        plan = all_plans(connection).get(shop.id) or {"start": [shop.url]}
        if (
            shop.url
            and (changed := {key: value for key, value in {**plan, **settings}.items() if value is not None}) != plan
        ):
            remember(connection, shop, Site.checked(changed))

    def _configured(self, names: set[str]) -> Site | None:
        sites = read_config(self.config) if self.config else ()
        return next((site for site in sites if site.shop.casefold() in names), None)


def remember(connection: Connection, shop: Shop, site: Site) -> None:
    store_plan(connection, shop.id, site.model_dump(mode="json", include=_PLANNED, exclude_unset=True))
