"""What a page says of its products to machines: JSON-LD, microdata, OpenGraph and framework state."""

from webominer.mining.embedded.merging import fill_gaps, merge_listing
from webominer.mining.embedded.schema_org import Declared, Markup, read_markup
from webominer.mining.embedded.state import StateList, state_lists, stated_item
from webominer.mining.embedded.variant import Variant
from webominer.mining.embedded.variant_lists import VariantList, variant_lists

__all__ = [
    "Declared",
    "Markup",
    "StateList",
    "Variant",
    "VariantList",
    "fill_gaps",
    "merge_listing",
    "read_markup",
    "state_lists",
    "stated_item",
    "variant_lists",
]
