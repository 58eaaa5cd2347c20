"""The files that say what to crawl: shops.toml, and a list of product addresses."""

import csv
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from webominer.crawler.site import Site, unknown_key, web_address
from webominer.fetching.hosts import site_of
from webominer.model import InputError, UsageError
from webominer.sources.documents import read_text
from webominer.sources.sheets import heading_key, plain_cell
from webominer.vocabulary.table_headings import HEADINGS, OWN_WORDS

_QUOTED = re.compile(r'"[^"]*"')
_LIKE_ADDRESS = re.compile(r"://|www\.|\.[^\W\d]{2,}/", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


def read_config(path: str | Path) -> list[Site]:
    """The shops of a shops.toml. Keys above the first `[[shop]]` hold for every shop that does not set them."""
    path = Path(path)
    try:
        defaults = tomllib.loads("\n".join(read_text(path).splitlines()))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}; correct it.") from error
    except ValueError as error:  # Python converts at most 4,300 digits
        raise UsageError(f"{path} has a number with thousands of digits; correct it.") from error
    tables = defaults.pop("shop", [])
    tables = [tables] if isinstance(tables, dict) else tables
    for key in defaults.keys() - Site.model_fields.keys():
        raise UsageError(f"{path}: {unknown_key(key, ['shop', *Site.model_fields])}.")
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise UsageError(f"{path} names no shop; begin each one with a line [[shop]].")
    sites = [_site(path, number, defaults | table) for number, table in enumerate(tables, 1)]
    for name, count in Counter(site.shop for site in sites).items():
        if count > 1:
            raise UsageError(f"{path} has {count} shops called {name!r}; give each a name of its own.")
    if sum(bool(site.own) for site in sites) > 1:
        raise UsageError(f"{path} marks several shops as your own; keep own = true on one.")
    return [_apart_from_neighbours(site, sites) for site in sites]


def _site(path: Path, number: int, settings: dict[str, Any]) -> Site:
    listed = settings.get("urls")
    if isinstance(listed, str) and "://" not in listed:
        addresses = read_addresses(path.parent / listed)
        settings["urls"] = list(addresses)
        settings.setdefault("skus", {url: skus for url, skus in addresses.items() if skus is not None})
    return Site.checked(settings, where=f"{path}, shop {settings.get('name', number)!r}: ")


def _apart_from_neighbours(site: Site, sites: Sequence[Site]) -> Site:
    """Where shops share a host, as `/de` and `/fr` do, each keeps out of the folders that the others start in."""

    def folders(of: Site) -> set[tuple[str, str]]:
        return {(site_of(url), urlsplit(url).path.rstrip("/") + "/") for url in of.start}

    own = folders(site)
    foreign = [
        folder
        for other in sites
        for host, folder in sorted(folders(other))
        if any(host == mine for mine, _ in own) and not any(path.startswith(folder) for _, path in own)
    ]
    return site.with_settings({"exclude": (*site.exclude, *foreign)}) if foreign else site


def read_addresses(path: Path) -> dict[str, tuple[str, ...] | None]:
    """One address a line, or one a row of a table with a heading. Empty lines and `#` comments are passed over.

    Each address comes with the user's SKUs for it, or with None if the file has no column for them.
    """
    found: dict[str, tuple[str, ...] | None] = {}
    separator = sku_column = None
    lines = enumerate(read_text(path).splitlines(), 1)
    for number, line in lines:
        if not line.strip(",; \t") or line.lstrip().startswith("#"):
            continue
        while separator and _ends_within_cell(line, separator):
            if not (following := next(lines, None)):
                raise InputError(f"{path}, line {number}: a quote is never closed; close it, or delete it.")
            line += f" {following[1]}"
        if sku_column is not None and not _LIKE_ADDRESS.search(line):  # a product for which no rival is known
            continue
        try:
            url = _address_in(line, separator, is_table=path.suffix.lower() == ".csv")
        except (ValueError, csv.Error) as error:
            if found or "://" in line or sku_column is not None:
                raise InputError(f"{path}, line {number}: {error}.") from None
            separator = next((mark for mark in "\t;,|" if mark in line), "")
            sku_column = _sku_column(_cells(line, separator)) if separator else None
            continue
        if separator and sku_column is not None:
            skus = filter(None, _cells(line, separator)[sku_column : sku_column + 1])
            found[url] = tuple(dict.fromkeys((*(found.get(url) or ()), *skus)))
        else:
            found[url] = None
    if not found:
        raise InputError(f"{path} holds no web address; write one a line, as in https://shop.example/item/7.")
    return found


def _ends_within_cell(line: str, separator: str) -> bool:
    """Whether a quoted cell goes on in the next line."""
    mark = re.escape(separator)
    return bool(re.fullmatch(rf'(?:(?:"(?:[^"]|"")*"|[^"{mark}][^{mark}]*|){mark})*"(?:[^"]|"")*', line))


def _cells(line: str, separator: str) -> list[str]:
    return [plain_cell(cell) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _sku_column(headings: Sequence[str]) -> int | None:
    """The place of the column for the user's SKU: `my sku` before `sku`, and never `rival sku`."""
    keys = [heading_key(heading) for heading in headings]
    wanted = (heading_key(whose + name) for whose in (*OWN_WORDS, "") for name in HEADINGS["sku"].split(","))
    return next((keys.index(key) for key in wanted if key in keys), None)


def _address_in(line: str, separator: str | None, is_table: bool) -> str:
    """The address in a line. `separator` is the heading's: "" for one column, and None without a heading."""
    if separator:
        addresses = [cell for cell in _cells(line, separator) if _ADDRESS.match(cell)]
        if len(addresses) != 1:
            raise ValueError(f"the row has {len(addresses)} addresses; keep one, written whole with its https://")
        return web_address(addresses[0])
    text = line.strip().strip(",;")
    may_be_cells = is_table and separator is None and not _QUOTED.fullmatch(text) and re.search("[,;]", text)
    text = text.strip("\"' ")
    if may_be_cells or len(text.split()) > 1 or (_ADDRESS.search(text) and not _ADDRESS.match(text)):
        raise ValueError("the line holds more than an address; keep one a line, or give the columns a heading")
    return web_address(text)


def sites_of(start: Iterable[str], urls: Iterable[str] | Mapping[str, Any] = ()) -> list[Site]:
    """One site for each host among the addresses. As a mapping, `urls` gives the user's SKUs for them."""
    hosts: defaultdict[str, dict[str, Any]] = defaultdict(lambda: {"start": [], "urls": []})
    for key, typed in (("start", start), ("urls", urls)):
        for text in typed:
            try:
                url = web_address(text)
            except ValueError as error:
                raise UsageError(f"{error}.") from None
            hosts[site_of(url)][key].append(url)
            if isinstance(typed, Mapping) and typed[text] is not None:
                hosts[site_of(url)].setdefault("skus", {})[url] = typed[text]
    return [Site.checked(settings) for settings in hosts.values()]
