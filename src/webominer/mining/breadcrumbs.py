"""The trail of categories that leads to a page."""

from webominer.document import Document, Objects
from webominer.vocabulary.page_words import BREADCRUMB_MARKUP

_SEPARATORS = " >›»/\\|→·:-–"
_LONGEST_TRAIL = 400  # characters


def shown_breadcrumbs(document: Document, objects: Objects) -> tuple[str, ...]:
    tree = document.tree
    present = [stem for stem in BREADCRUMB_MARKUP if stem in document.html]
    selector = ", ".join(f"[{name}*={stem}]" for stem in present for name in ("class", "id", "aria-label"))
    for node in tree.select(selector) if selector else ():
        if 0 < tree.text_length(node) <= _LONGEST_TRAIL and tree.find("a", node):
            texts = (tree.join(run) for run in objects.runs(node))
            steps = (text.strip(_SEPARATORS) for text in texts if not text.endswith(":"))
            return tuple(dict.fromkeys(step for step in steps if any(map(str.isalnum, step))))
    return ()
