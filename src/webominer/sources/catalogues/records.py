"""Any XML or JSON catalogue: finding its repeated record, and flattening each to rows of named cells."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from webominer.sources.catalogues.trees import ITEM, Node, Path, listed
from webominer.sources.price_tables.columns import AMOUNTS, PRICES, Headings, column_named, keys
from webominer.sources.sheets import cell_text, heading_key
from webominer.vocabulary import catalogue_fields as words

_KINDS = {
    **dict.fromkeys(keys(words.VARIANT_LISTS), "variants"),
    **dict.fromkeys(keys(words.SHIPPING_LISTS), "shipping"),
}
_OPTION_LISTS, _SHIPPING_PRICES = keys(words.OPTION_LISTS), keys(words.SHIPPING_PRICES)
_LABEL_KEYS = frozenset((*words.LABEL_KEYS, "type"))
_OWN_TO_VARIANT = {"sku", "id", "gtin", "mpn"}
_STOCK = {"availability", "available", "quantity"}
_MAX_DEPTH = 6  # of a field within its record


@dataclass(frozen=True, slots=True)
class Repeated:
    """The nodes of a sample that lie at one path. `outside` holds the plain values of the nodes above them.

    If `is_keyed`, the records lie under keys of their own, such as ids or categories, in the nodes at the path.
    """

    path: Path
    nodes: Sequence[Node]
    outside: Node
    is_keyed: bool = False


def find_records(roots: Sequence[Any], headings: Headings, is_json: bool) -> Repeated | None:
    """The most repeated of the outermost nodes that have a name and a price; failing that, those with most cells."""
    groups = list(_groups(roots, (), {}, is_json))
    items = {group.path: group for group in groups if _is_item(group, headings)}
    outermost = [items[path] for path in items if not any(path[:end] in items for end in range(len(path)))]
    if not outermost:
        return max(groups, key=lambda group: sum(map(_plain_values, group.nodes)) - len(group.path), default=None)

    def fields(group: Repeated) -> set[str]:
        return headings.fields(flatten(group.nodes[0]))

    def holder(group: Repeated) -> Path:
        return group.path[: -2 if is_json and group.path[-1:] == (ITEM,) else -1]

    best = max(outermost, key=lambda group: (len(group.nodes), len(fields(group))))
    alike = [group for group in outermost if holder(group) == holder(best) and fields(group) == fields(best)]
    return replace(best, path=holder(best), is_keyed=True) if len(alike) > 1 else best


def records_in(node: Any, found: Repeated, headings: Headings) -> list[Node]:
    """The records of one of the nodes at the path that was found."""
    if not isinstance(node, dict) or not found.is_keyed:
        return [node] if isinstance(node, dict) else []
    children = (child for value in node.values() for child in listed(value) if isinstance(child, dict))
    return [child for child in children if _is_priced(child, headings)]


def _is_priced(node: Node, headings: Headings) -> bool:
    found = [headings.fields(row) for row in rows_of(node, headings)]
    return any("name" in fields and not fields.isdisjoint(PRICES) for fields in found)


def _plain_values(node: Node) -> int:
    return sum(not isinstance(value, dict | list) for value in node.values()) ** 2


def _groups(values: Sequence[Any], path: Path, outside: Node, is_json: bool) -> Iterator[Repeated]:
    if in_arrays := [item for value in values if isinstance(value, list) for item in value]:
        yield from _groups(in_arrays, (*path, ITEM) if is_json else path, outside, is_json)
    if not (nodes := [value for value in values if isinstance(value, dict)]):
        return
    yield Repeated(path, nodes, outside)
    children: dict[str, list[Any]] = defaultdict(list)
    for node in nodes:
        for key, value in node.items():
            children[key] += [value] if is_json else listed(value)
    if len(nodes) == 1:
        outside = outside | {key: value for key, value in nodes[0].items() if isinstance(value, str)}
    for key, found in children.items():
        yield from _groups(found, (*path, key), outside, is_json)


def _is_item(group: Repeated, headings: Headings) -> bool:
    """Whether a node has a name and a price of its own, and not only those of an item within it."""

    is_priced = partial(_is_priced, headings=headings)

    def holds_item(value: Any) -> bool:
        nodes = [node for node in listed(value) if isinstance(node, dict)]
        return any(is_priced(node) or any(map(holds_item, node.values())) for node in nodes)

    def own(node: Node) -> Node:
        return {key: value for key, value in node.items() if _kind(key) == "variants" or not holds_item(value)}

    return any(is_priced(node) and is_priced(own(node)) for node in group.nodes)


@lru_cache(maxsize=4096)
def _kind(key: str) -> str | None:
    return _KINDS.get(heading_key(key.rpartition(":")[2]))


@lru_cache(maxsize=4096)
def _is_amount(heading: str) -> bool:
    return bool((column := column_named(heading, True)) and column.field in AMOUNTS)


def flatten(node: Node, prefix: str = "", cells: Node | None = None, depth: int = 0) -> Node:
    """A record's values by their dotted paths, without its variants. Of a list, the first counts."""
    cells = {} if cells is None else cells
    for key, value in node.items():
        heading = f"{prefix}.{key}" if prefix and key else prefix or key
        if not isinstance(value, dict | list):
            _put(cells, heading, value)
        elif not depth and _kind(key):
            if _kind(key) == "shipping" and (options := tuple(_shipping_options(value))):
                cells["shipping"] = options
        elif depth < _MAX_DEPTH:
            for one in listed(value):
                if not isinstance(one, dict):
                    _put(cells, heading, None if isinstance(one, list) else one)
                elif pair := _labelled(one, heading):
                    _put(cells, f"{heading}.{pair[0].replace('.', ' ')}", pair[1])
                else:
                    flatten(one, heading, cells, depth + 1)
    return cells


def _put(cells: Node, heading: str, value: Any) -> None:
    if value is None or value == "":
        return
    if (first := cells.setdefault(heading, value)) != value and _is_amount(heading) and " or " not in str(first):
        cells[heading] = f"{first} or {value}"  # which is no amount, and is reported


def _labelled(node: Node, heading: str) -> tuple[str, Any] | None:
    """The label and value of `<param name="Colour">Red</param>`, or of `<price type="old">20</price>`."""
    if _LABEL_KEYS.isdisjoint(node):
        return None
    label_keys = (*words.LABEL_KEYS, "type") if _is_amount(heading) else words.LABEL_KEYS
    label = next((node[key] for key in label_keys if isinstance(node.get(key), str)), None)
    value = next((node[key] for key in words.VALUE_KEYS if key in node), None)
    return (label, value) if label and value is not None and not isinstance(value, dict | list) else None


def _shipping_options(value: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """The country and the price of each way of delivery."""
    for option in listed(value) if depth < _MAX_DEPTH else ():
        if isinstance(option, dict):
            named = {heading_key(key.rpartition(":")[2]): each for key, each in option.items()}
            for key, each in named.items():
                if key in _SHIPPING_PRICES and not isinstance(each, dict | list):
                    yield cell_text(named.get("country", "")), each
                else:
                    yield from _shipping_options(each, depth + 1)


def rows_of(record: Node, headings: Headings) -> list[Node]:
    """A row for each of the record's variants, or else its own."""
    if "model" in record and "name" not in record and ("typePrefix" in record or "currencyId" in record):
        # YML's `vendor.model` offers have their name in three parts.
        parts = (record.get(key) for key in ("typePrefix", "vendor", "model"))
        record = {"name": " ".join(part for part in parts if isinstance(part, str))} | record
    cells = flatten(record)
    variants = [each for key, value in record.items() if _kind(key) == "variants" for each in _members(value)]
    return [_variant_row(cells, flatten(each), headings, len(variants) == 1) for each in variants] or [cells]


def _members(value: Any, depth: int = 0) -> Iterator[Node]:
    """The nodes of a list, out of wrappers such as `<variants><variant>` and GraphQL's `edges` and `node`."""
    for node in listed(value) if depth < _MAX_DEPTH else ():
        if not isinstance(node, dict):
            continue
        if all(isinstance(child, dict | list) for child in node.values()) and (depth == 0 or len(node) == 1):
            if isinstance(node.get("product"), dict):  # Magento keeps the options beside it
                yield node | node["product"] | {"product": None}
            else:
                yield from _members(next((child for key, child in node.items() if key != "pageInfo"), None), depth + 1)
        else:
            yield node["node"] if isinstance(node.get("node"), dict) else node


def _variant_row(item: Node, variant: Node, headings: Headings, is_alone: bool) -> Node:
    """A variant's cells, and those of its item that hold for it too."""
    stated = headings.fields(variant)
    own = (stated - {"name"}) | (set() if is_alone else _OWN_TO_VARIANT)
    own |= {field for fields in (PRICES, _STOCK) if not stated.isdisjoint(fields) for field in fields}
    name, title = (_value(cells, "name", headings) for cells in (item, variant))
    options = [
        cell_text(value)
        for heading, value in variant.items()
        if not headings.fields([heading]).isdisjoint(words.OPTION_FIELDS)
        or (heading_key(heading.partition(".")[0]) in _OPTION_LISTS and not headings(heading))
    ]
    label = " / ".join(options) or (title.removeprefix(name).strip(" -–,:/") if name else "")
    row = {heading: value for heading, value in item.items() if own.isdisjoint(headings.fields([heading]))}
    row |= {key: value for key, value in variant.items() if not name or "name" not in headings.fields([key])}
    return row if is_alone or "variant" in stated else row | {"variant": label}


def _value(cells: Node, field: str, headings: Headings) -> str:
    columns = headings.columns(cells).get(field)
    return cell_text(cells[columns[0].heading]) if columns else ""


def stated_currency(outside: Node) -> str | None:
    """The currency that a catalogue names once, above its records."""
    return _value(outside, "currency", Headings({}, True)) or None
