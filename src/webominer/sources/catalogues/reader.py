"""A table's or a catalogue's records, whichever format the file is in."""

import re
from collections.abc import Generator, Iterable, Iterator
from functools import partial

from webominer.model import InputError
from webominer.sources.catalogues import shopify, woocommerce
from webominer.sources.catalogues.records import find_records, records_in, rows_of, stated_currency
from webominer.sources.catalogues.trees import JsonTree, Tree, XmlTree
from webominer.sources.price_tables import PriceTable, Records, price_table
from webominer.sources.price_tables.columns import PRICES, Headings, is_header, keys
from webominer.sources.price_tables.rows import OVERFLOW, Cells
from webominer.sources.sheets import Sheet, heading_key, read_sheets
from webominer.sources.source import Source
from webominer.sources.streams import Repeatable, TextFile
from webominer.vocabulary.catalogue_fields import CATALOGUE_MARKS, MERCHANT_MARKS

_JSON = re.compile(r'\s*(?:\{\s*["}]|\[[\s\[]*[{"\]])')
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FIRST_TAG = re.compile(r"<(?:!doctype\s+)?(\w[\w:.-]*)", re.IGNORECASE)
_FEED_ROOTS = ("rss", "feed", "yml_catalog", "SHOP", "offers", "products")
_SHOPIFY_PRODUCTS = re.compile(r"(?:/collections/[^/]+)?/products(?:\.json|/[^/]+\.js(?:on)?)(?:\?.*)?\Z")


def tree_of(file: TextFile, may_be_page: bool) -> Tree | None:
    """The file as JSON or XML, if it begins as such. With `may_be_page`, markup is HTML unless it says otherwise."""
    if _JSON.match(file.head):
        return JsonTree(file)
    head = file.head.lstrip()
    if head.startswith("<") and (root := _FIRST_TAG.search(_COMMENT.sub("", head))) and root[1].lower() != "html":
        return XmlTree(file) if head.startswith("<?xml") or root[1] in _FEED_ROOTS or not may_be_page else None
    return None


def read_tree(source: Source, tree: Tree) -> Generator[PriceTable, None, None]:
    with price_table(source, [_tree_records(source, tree)]) as table:
        yield table


def read_table(source: Source, is_expected: bool) -> Generator[PriceTable, None, None]:
    """`is_expected` says that the file is named as a table."""
    if not (sheets := read_sheets(source.path, partial(is_header, source.columns), source.name)):
        if not is_expected:
            raise InputError(f"{source.name} is no page, archive or price table, nor a catalogue; check the file.")
        cure = "begin with date,shop,name,price,currency, or name yours with --column name=… --column price=…"
        raise InputError(f"{source.name} has no header that names its columns; {cure}.")
    with price_table(source, (_sheet_records(source, sheet) for sheet in sheets)) as table:
        yield table


def _tree_records(source: Source, tree: Tree) -> Records:
    headings = Headings(source.columns, in_catalogue=True)
    sample = tree.sample(lambda key: not headings.fields([key]).isdisjoint(PRICES))
    if not (found := find_records(sample, headings, isinstance(tree, JsonTree))):
        raise InputError(f"{source.name} lists no items; give a catalogue in which each has a name and a price.")
    nodes = Repeatable(lambda: (each for node in tree.nodes(found.path) for each in records_in(node, found, headings)))
    if any(map(woocommerce.is_product, found.nodes)):
        rows = (_placed(number, [row]) for number, row in enumerate(woocommerce.product_rows(nodes), 1))
    elif any(map(shopify.is_product, found.nodes)):
        place = _SHOPIFY_PRODUCTS.search(source.address or "")
        root = place.string[: place.start()] if place else ""
        rows = (_placed(number, shopify.product_rows(node, root)) for number, node in enumerate(nodes, 1))
    else:
        rows = (_placed(number, rows_of(node, headings)) for number, node in enumerate(nodes, 1))
    return Records((row for group in rows for row in group), (), True, stated_currency(found.outside))


def _placed(number: int, rows: Iterable[Cells]) -> list[tuple[str, Cells]]:
    return [(f"item {number}", row) for row in rows]


def _sheet_records(source: Source, sheet: Sheet) -> Records:
    header = sheet.header[: max(place for place, heading in enumerate(sheet.header) if heading) + 1]

    def rows() -> Iterator[tuple[str, Cells]]:
        for place, row in sheet.rows:
            cells = dict(zip(header, row, strict=False))
            cells[OVERFLOW] = (len(row) > len(header) and any(cell != "" for cell in row[len(header) :])) or None
            yield place, cells

    for platform in (shopify, woocommerce):
        if platform.is_export(header):
            return Records(platform.export_rows(header, Repeatable(rows)), header, is_catalogue=True)
    found = set(map(heading_key, header))
    is_feed = bool(found & keys(CATALOGUE_MARKS)) or all(found & keys(marks) for marks in MERCHANT_MARKS)
    as_table, as_catalogue = (Headings(source.columns, each).fields(header) for each in (False, True))
    has_feed_words = "price" in as_catalogue and as_table.isdisjoint(("price", "sale_price"))
    return Records(rows(), header, is_feed or has_feed_words or "name" in as_catalogue - as_table)
