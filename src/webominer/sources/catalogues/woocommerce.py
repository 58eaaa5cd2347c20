"""WooCommerce's products: in the Store API's JSON, and in the admin's CSV export.

Both list a variable product and its variations as records of their own, in any order, so both are read twice.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from unicodedata import normalize

from webominer.sources.catalogues.trees import Node, listed
from webominer.sources.price_tables.columns import Headings, keys
from webominer.sources.price_tables.rows import Cells
from webominer.sources.sheets import cell_text, heading_key
from webominer.vocabulary.catalogue_fields import WOOCOMMERCE_HEADINGS

_TYPE, _PARENT = keys(WOOCOMMERCE_HEADINGS["type"]), keys(WOOCOMMERCE_HEADINGS["parent"])
_INHERITED = ("brand", "category", "image")
_OPTION_VALUES = re.compile(r"(?=.*\d)[^:(]*\w\(\w{1,2}\)[^:(]*")  # "Attribute 1 value(s)", "Valeur(s) de l’attribut 1"
_CONTAINERS = ("variable", "grouped")


def is_product(node: Node) -> bool:
    return isinstance(node.get("prices"), dict) and "currency_minor_unit" in node["prices"]


def _first(things: Any, key: str) -> Any:
    return next((thing.get(key) for thing in listed(things) if isinstance(thing, dict)), None)


def _nodes(things: Any) -> list[Node]:
    return [thing for thing in listed(things) if isinstance(thing, dict)]


def _labels(product: Node) -> dict[Any, str]:
    """Each variation's option values by its id. It gives their slugs, and the product their names."""
    names = {
        (str(attribute.get("name")), str(term.get("slug"))): term.get("name")
        for attribute in _nodes(product.get("attributes"))
        for term in _nodes(attribute.get("terms"))
    }
    return {
        str(variation.get("id")): " / ".join(
            cell_text(names.get((str(option.get("name")), str(option["value"]))) or option["value"])
            for option in _nodes(variation.get("attributes"))
            if option.get("value")
        )
        for variation in _nodes(product.get("variations"))
    }


def _row(product: Node) -> Node:
    prices = product["prices"] if is_product(product) else {}
    return {
        "name": product.get("name"),
        "price": prices.get("price"),
        "regular_price": prices.get("regular_price"),
        "currency": prices.get("currency_code"),
        "currency_minor_unit": prices.get("currency_minor_unit"),
        "url": product.get("permalink"),
        "image": _first(product.get("images"), "src"),
        "brand": _first(product.get("brands"), "name"),
        "category": _first(product.get("categories"), "name"),
        "sku": product.get("sku"),
        "description": product.get("short_description") or product.get("description"),
        "availability": product.get("is_in_stock"),
        "rating": product.get("average_rating"),
        "review_count": product.get("review_count") or None,
    }


def product_rows(products: Iterable[Node]) -> Iterator[Cells]:
    """A variable product whose variations are not in the file stands for them, at its lowest price."""
    parents: dict[str, tuple[Node, dict[Any, str]]] = {}
    has_variations = set()
    for product in products:
        has_variations.add(str(product.get("parent")))
        if product.get("variations"):
            row = _row(product)
            parents[str(product.get("id"))] = ({key: row[key] for key in ("name", *_INHERITED)}, _labels(product))
    for product in products:
        id, row = str(product.get("id")), _row(product)
        if product.get("type") == "variation":
            parent, labels = parents.get(str(product.get("parent")), ({}, {}))
            options = (option.partition(": ")[2] for option in cell_text(product.get("variation") or "").split(", "))
            row |= {key: value for key, value in parent.items() if key == "name" or not row[key]}
            yield row | {"variant": labels.get(id) or " / ".join(filter(None, options))}
        elif product.get("type") != "grouped" and not (id in parents and id in has_variations):
            yield row


def is_export(header: Sequence[str]) -> bool:
    found, fields = set(map(heading_key, header)), Headings({}, True).fields(header)
    return bool(found & _TYPE) and {"name", "regular_price"} <= fields and "price" not in fields


def _key(row: Cells, heading: str | None) -> str:
    return normalize("NFKC", cell_text(row.get(heading, ""))).casefold() if heading else ""


def export_rows(header: Sequence[str], rows: Iterable[tuple[str, Cells]]) -> Iterator[tuple[str, Cells]]:
    """The rows that are for sale. A variation names its parent by SKU, or as `id:45`."""
    columns = {field: found[0].heading for field, found in Headings({}, True).columns(header).items()}
    kind, parent = (next((each for each in header if heading_key(each) in names), "") for names in (_TYPE, _PARENT))
    name, stock = columns["name"], columns.get("availability", "")
    options = [each for each in header if _OPTION_VALUES.fullmatch(normalize("NFKC", each))]
    inherited = [columns[field] for field in _INHERITED if field in columns]
    parents: dict[str, Cells] = {}
    for _, row in rows:
        if _key(row, kind).startswith("variable"):
            kept = {heading: row.get(heading) for heading in (name, *inherited)}
            parents["id:" + _key(row, columns.get("id")).removesuffix(".0")] = kept
            parents[_key(row, columns.get("sku")) or "id:"] = kept
    for place, row in rows:
        if (kinds := _key(row, kind)).startswith(_CONTAINERS):
            continue
        # Its ID is no SKU that the shop's pages would show.
        cells = {heading: cell for heading, cell in row.items() if heading != columns.get("id")}
        if cells.get(stock) == "backorder":  # which the shop sells, and its API calls in stock
            cells[stock] = True
        if kinds.startswith("variation"):
            of_parent = parents.get(_key(row, parent), {})
            cells |= {key: value for key, value in of_parent.items() if key == name or not row.get(key)}
            cells["variant"] = " / ".join(text for each in options if (text := cell_text(row.get(each, ""))))
        yield place, cells
