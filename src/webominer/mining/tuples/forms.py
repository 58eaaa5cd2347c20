"""Forms, with what a browser would send."""

from webominer.document import Document, Tree
from webominer.model import Form, FormField

_FIELD_TAGS = ("input", "select", "textarea", "button")


def read_form(document: Document, node: int) -> Form | None:
    """None for a form with no field."""
    tree = document.tree
    labels = {tree.attr(label, "for"): label for label in tree.find("label", node) if tree.attr(label, "for")}
    nodes = sorted(field for tag in _FIELD_TAGS for field in tree.find(tag, node))
    fields = [_field(tree, field, labels) for field in nodes if tree.attr(field, "type") not in ("button", "reset")]
    if not fields:
        return None
    action = tree.attr(node, "action").strip()
    return Form(
        zone=document.zones.of(node),
        action=document.absolute(action) if action.partition("#")[0] else document.url,
        method="POST" if tree.attr(node, "method").lower() == "post" else "GET",
        fields=tuple(fields),
    )


def _field(tree: Tree, node: int, labels: dict[str, int]) -> FormField:
    tag = tree.tag[node]
    kind = tag if tag in ("select", "textarea") else tree.attr(node, "type").lower()
    kind = kind or ("submit" if tag == "button" else "text")
    value, options = tree.attr(node, "value") or None, list[str]()
    if kind == "select":
        nodes = tree.find("option", node)
        options = [tree.attr(one, "value") if tree.has_attr(one, "value") else tree.text(one) for one in nodes]
        chosen = (option for option, one in zip(options, nodes, strict=True) if tree.has_attr(one, "selected"))
        value = next(chosen, options[0] if options else None)
    elif kind in ("checkbox", "radio"):
        options = [value or "on"]
        value = options[0] if tree.has_attr(node, "checked") else None
    return FormField(tree.attr(node, "name") or None, kind, _label(tree, node, labels), value, tuple(options))


def _label(tree: Tree, node: int, labels: dict[str, int]) -> str | None:
    """A label that names or wraps the field, else a button's own words, else an attribute."""
    label = labels.get(tree.attr(node, "id"), tree.parent[node] if tree.tag[tree.parent[node]] == "label" else None)
    if label is not None:
        text = tree.join([text for text in tree.visible_texts(label) if not node <= text < tree.end[node]])
    else:
        text = tree.text(node) if tree.tag[node] == "button" else ""
    return text or next(iter(tree.attr_values(node, ("aria-label", "placeholder", "title"))), None)
