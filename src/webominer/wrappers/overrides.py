"""A column whose value the user has pointed at with a CSS selector."""

from collections.abc import Sequence

from webominer.document import NONE, Document, Objects
from webominer.document.facts import STRUCK
from webominer.document.objects import plugin_source
from webominer.document.tree import within
from webominer.mining.records.fields import Field
from webominer.mining.records.siblings import Span
from webominer.mining.records.values import value_type
from webominer.model import UsageError
from webominer.wrappers.wrapper import WrapperColumn


def split_selector(selector: str) -> tuple[str, str]:
    """`a.more@href` is the selector `a.more` and the attribute `href`."""
    css, at, attribute = selector.rpartition("@")
    return (css.strip(), attribute) if at and attribute.replace("-", "").isalnum() else (selector, "")


def select(document: Document, selector: str) -> list[int]:
    try:
        return sorted(document.tree.select(split_selector(selector)[0]))
    except ValueError as error:
        raise UsageError(f"{selector!r} is not a CSS selector; write one such as span.price or a@href.") from error


def selected_fields(document: Document, column: WrapperColumn, spans: Sequence[Span]) -> dict[int, Field]:
    """The first match in each record; for the price, the first that is not struck through."""
    matches, attribute = select(document, column.selector), split_selector(column.selector)[1]
    if column.name == "price":
        matches = [node for node in matches if not document.tree.facts[node] & STRUCK]
    objects, fields = Objects(document), {}
    for index, span in enumerate(spans):
        values = ((node, _value(document, objects, node, column, attribute)) for node in within(matches, *span))
        node, text = next(((node, text) for node, text in values if text), (NONE, ""))
        if text:
            fields[index] = Field("text", node, column.selector, text, text, value_type(text))
    return fields


def _value(document: Document, objects: Objects, node: int, column: WrapperColumn, attribute: str) -> str | None:
    tree = document.tree
    if attribute:
        written = " ".join(tree.attr(node, attribute).split())
        is_address = column.type in ("link", "image", "media") or attribute in ("href", "src")
        return document.absolute(written) if is_address else written
    if column.type == "image":
        return document.image(next(iter(tree.find("img", node)), node))
    if column.type in ("link", "media"):
        anchor = next(iter(tree.find("a", node)), tree.anchor[node])
        return plugin_source(document, node) or (document.href(anchor) if anchor != NONE else None)
    if column.type == "money":  # its cents may stand apart, with no decimal mark
        items = [item for item in objects.read(node) if item.kind in ("text", "link", "price")]
        return " ".join(item.text for item in items if column.name != "price" or not tree.facts[item.node] & STRUCK)
    return tree.text(node)
