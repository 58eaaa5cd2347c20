"""The whole page as safe HTML in which every element and text says which node of the tree it is."""

from html import escape

from webominer.document import tags
from webominer.document.elements import code_listing, start_tag
from webominer.document.page import Document

NODE_ATTRIBUTE = "data-node"
_INERT = {"html": "div", "body": "div", "form": "div", "dialog": "div", "select": "span", "amp-img": "img"}
_INERT |= dict.fromkeys(("button", "option", "optgroup"), "span")
_KEPT = tags.BLOCKS | tags.FORMATTING | {"a", "img", "input", "del", "s", "strike", "ins", "label", "time"}
_VOID = frozenset(("br", "hr", "img", "input"))


def facsimile_html(document: Document) -> str:
    """A fragment without scripts, stylesheets or working forms. What the page hides has the `hidden` attribute."""
    tree = document.tree
    parts: list[str] = []
    closing: list[tuple[int, str]] = []
    node = 0
    while node < len(tree):
        while closing and closing[-1][0] <= node:
            parts.append(closing.pop()[1])
        own = tree.tag[node]
        if own == tags.TEXT:
            text = f'<span {NODE_ATTRIBUTE}="{node}">{escape(tree.value[node], quote=False)}</span>'
            parts.append(" " * bool(tree.gap[node]) + text)
        else:
            tag = _INERT.get(own) or (own if own in _KEPT else "span")
            hidden = tree.veil[node] == node or (own == "input" and tree.attr(node, "type") == "hidden")
            marks = f' {NODE_ATTRIBUTE}="{node}"' + " hidden" * hidden
            parts.append(start_tag(document, node, tag, styles=True, extra=marks))
            if tag not in _VOID:
                closing.append((tree.end[node], f"</{tag}>"))
            if tag == "pre":
                parts.append(code_listing(tree, node))
                node = tree.end[node] - 1
        node += 1
    return "".join(parts + [end_tag for _, end_tag in reversed(closing)])
