"""Shopify's products: in `/products.json`, in a product's `.json` or `.js`, and in the admin's CSV export."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any
from unicodedata import normalize
from urllib.parse import quote

from webominer.sources.catalogues.trees import Node, listed
from webominer.sources.price_tables.rows import Cells
from webominer.sources.sheets import cell_text, heading_key, yes_or_no

_NO_OPTIONS = "Default Title"
# What the export gives only in a product's first row. The headings were changed in 2024, and both kinds are in use.
_OF_PRODUCT = frozenset(("title", "bodyhtml", "description", "vendor", "type", "productcategory"))
_PHOTOS = frozenset(("imagesrc", "productimageurl"))
_HANDLES = ("handle", "urlhandle")
_PRICES = ("variantprice", "price")


def is_product(node: Node) -> bool:
    variants = node.get("variants")
    first = variants[0] if isinstance(variants, list) and variants else None
    return "title" in node and isinstance(first, dict) and "option1" in first and "price" in first


def _link(handle: Any, root: str) -> str | None:
    return f"{root}/products/{quote(cell_text(handle))}" if handle else None


def _photo(image: Any) -> Any:
    return image.get("src") if isinstance(image, dict) else image


def product_rows(product: Node, root: str = "") -> Iterator[Cells]:
    """A row for each variant. `root` is the storefront's address, with its language's folder if it has one."""
    link = _link(product.get("handle"), root)
    # Only the `.js` form has these, and it gives amounts in hundredths, even of a currency without cents.
    in_hundredths = "price_min" in product or "price_varies" in product or isinstance(product.get("price"), int)
    names = [option.get("name") if isinstance(option, dict) else option for option in listed(product.get("options"))]
    for variant in listed(product.get("variants")):
        if not isinstance(variant, dict):
            continue
        values = [cell_text(value) for number in "123" if (value := variant.get(f"option{number}"))]
        label = None if values == [_NO_OPTIONS] else " / ".join(values)
        photos = (variant.get("featured_image"), product.get("featured_image"), *listed(product.get("images")))
        is_cents = in_hundredths or ("public_title" in variant and isinstance(variant.get("price"), int))
        yield {
            "name": product.get("title"),
            "variant": label,
            "option_names": label and " / ".join(cell_text(name) for name in names if name),
            "price": _amount(variant.get("price"), is_cents),
            "regular_price": _amount(variant.get("compare_at_price"), is_cents),
            "currency": variant.get("price_currency"),
            "url": link and (f"{link}?variant={variant['id']}" if label and variant.get("id") else link),
            "image": next(filter(None, map(_photo, photos)), None),
            "brand": product.get("vendor"),
            "sku": variant.get("sku"),
            "gtin": variant.get("barcode"),
            "description": product.get("body_html") or product.get("description"),
            "category": product.get("product_type") or product.get("type"),
            "availability": variant.get("available", _is_available(variant)),
        }


def _amount(value: Any, in_hundredths: bool) -> Any:
    """Shopify writes a decimal point whatever the shop's language, so `1.250` is not ambiguous here."""
    if not isinstance(value, str | int | Decimal) or not str(value).replace(".", "", 1).isdecimal():
        return value
    return Decimal(value).scaleb(-2) if in_hundredths and isinstance(value, int) else Decimal(value)


def _is_available(variant: Node) -> bool | None:
    """A variant is for sale unless its stock is counted, has run out, and may not be oversold."""
    if (count := variant.get("inventory_quantity")) in (None, ""):
        return None
    is_counted = variant.get("inventory_management", True)
    may_oversell = cell_text(variant.get("inventory_policy", "")).casefold() in ("continue", "true")
    return not is_counted or may_oversell or yes_or_no(cell_text(count))


def is_export(header: Sequence[str]) -> bool:
    found = set(map(heading_key, header))
    has_variants = "variantprice" in found or {"price", "option1value"} <= found or {"price", "urlhandle"} <= found
    return "title" in found and has_variants and not found.isdisjoint(_HANDLES)


def export_rows(header: Sequence[str], rows: Iterable[tuple[str, Cells]]) -> Iterator[tuple[str, Cells]]:
    """The rows that are variants, each with its product's cells. The other rows only add photos."""
    headings = {heading_key(heading): heading for heading in header}
    inherited = [headings[key] for key in headings.keys() & (_OF_PRODUCT | _PHOTOS)]
    products: dict[Any, Cells] = {}  # without their long texts, since a sorted sheet parts a product's rows
    first: Cells = {}
    option_names: dict[Any, str] = {}

    def cell(row: Cells, *names: str, absent: Any = "") -> Any:
        return next((row.get(headings[name], "") for name in names if name in headings), absent)

    def handle_of(row: Cells) -> str:
        return normalize("NFKC", cell_text(cell(row, *_HANDLES))).lower()

    for place, row in rows:
        handle = handle_of(row)
        if cell(row, "title"):
            first, products[handle] = row, {headings["title"]: cell(row, "title")}
        names, values = (
            [text for number in "123" if (text := cell_text(cell(row, f"option{number}{part}")))]
            for part in ("name", "value")
        )
        if names:
            option_names[handle] = " / ".join(names)
        if not values and cell(row, *_PRICES) == "":
            continue
        product = first if handle_of(first) == handle else products.get(handle, {})
        stock = {
            "inventory_quantity": cell(row, "variantinventoryqty", "inventoryquantity"),
            "inventory_management": cell(row, "variantinventorytracker", "inventorytracker", absent=True),
            "inventory_policy": cell(row, "variantinventorypolicy", "continuesellingwhenoutofstock"),
        }
        added = {
            "variant": None if values == [_NO_OPTIONS] else " / ".join(values),
            "option_names": None if values == [_NO_OPTIONS] else option_names.get(handle),
            "link": _link(handle, ""),
            "availability": _is_available(stock),
        }
        yield place, {**row, **{key: product[key] for key in inherited if product.get(key)}, **added}
