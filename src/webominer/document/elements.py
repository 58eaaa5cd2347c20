"""Single elements as safe HTML. Only what is named here is ever written, so nothing of a page's own can run."""

import re
from html import escape

import turbohtml

from webominer.document import tags
from webominer.document.page import Document
from webominer.document.tree import Tree

_COUNTS = {"td": ("colspan", "rowspan"), "th": ("colspan", "rowspan"), "ol": ("start",), "img": ("width", "height")}
_WITH_ATTRIBUTES = frozenset((*_COUNTS, "a", "input"))
_COUNT = re.compile(r"[0-9]{1,4}")
_MOST_COLUMNS = 50  # a wider span is a way to say "all", and would fill Markdown with empty cells
# Looks only: nothing that loads a resource or moves the element out of its place.
_LOOKS = re.compile(
    r"(?:^|;)\s*((?:background-)?color|font-(?:family|size|style|weight)|text-(?:align|decoration|transform))\s*:"
    r"((?:[\w #%.,'-]|rgba?\([\d ,.%]{1,30}\)){1,100})(?=;|$)",
    re.IGNORECASE,
)
_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]{1,20})")
_FIELD_TYPES = frozenset(("checkbox", "radio", "submit", "button", "reset"))


def start_tag(document: Document, node: int, tag: str, *, styles: bool = False, extra: str = "") -> str:
    """`node`, written as a `tag`. `extra` is markup of the caller's own."""
    if tag not in _WITH_ATTRIBUTES and not styles:
        return f"<{tag}{extra}>"
    tree = document.tree
    values = {name: tree.attr(node, name) for name in _COUNTS.get(tag, ()) if _COUNT.fullmatch(tree.attr(node, name))}
    if int(values.get("colspan", 0)) > _MOST_COLUMNS:
        del values["colspan"]
    if tag == "a":
        values["href"] = document.href(node) or ""
    elif tag == "img":
        values |= {"src": document.image(node) or "", "alt": " ".join(tree.attr(node, "alt").split())}
    elif tag == "input":
        kind = tree.attr(node, "type").lower()
        values |= {"type": kind if kind in _FIELD_TYPES else "text", "disabled": "disabled"}
        values["value"] = "" if kind == "password" else tree.attr(node, "value") or tree.attr(node, "placeholder")
    if styles:
        values["style"] = "; ".join(f"{name}:{value}" for name, value in _LOOKS.findall(tree.attr(node, "style")))
    return f"<{tag}" + "".join([f' {name}="{escape(value)}"' for name, value in values.items() if value]) + f"{extra}>"


def code_listing(tree: Tree, pre: int) -> str:
    """The inside of a `<pre>`. The flat tree has lost its white space, so this reads the parser's."""
    parts: list[str] = []
    pending = [tree.source[pre]]
    while pending:
        node = pending.pop()
        if node is None:  # a block ends
            if parts and not parts[-1].endswith("\n"):
                parts.append("\n")
        elif type(node) is turbohtml.Text:
            parts.append(node.data)
        elif type(node) is turbohtml.Element and node.tag not in tags.DROPPED and node.tag not in tags.FIELDS:
            if node.tag == "br":
                parts.append("\n")
            elif node.tag in tags.BLOCKS:
                pending.append(None)
            pending.extend(reversed(node.children))
    named = _LANGUAGE.search(" ".join(tree.classes[node] for node in [pre, *tree.find("code", pre)[:1]]))
    language = f' class="language-{named[1]}"' if named else ""
    code = "".join(parts).strip("\n")
    return f"<code{language}>{escape(code, quote=False)}</code>"
