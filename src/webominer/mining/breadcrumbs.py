"""The trail of categories that leads to a page."""

from collections.abc import Sequence
from functools import lru_cache

from webominer.document import Document, Objects
from webominer.mining.pagination import without_page_number
from webominer.vocabulary.page_words import BREADCRUMB_MARKUP

_SEPARATORS = " >›»/\\|→·:-–"
_LABELLED = ", ".join(f"[{name}*={stem} i]" for stem in BREADCRUMB_MARKUP for name in ("id", "aria-label"))
_LONGEST_TRAIL = 400  # characters


def breadcrumbs(document: Document, objects: Objects, declared: Sequence[str]) -> tuple[str, ...]:
    """The declared trail, else the one that is shown, without the number of a list's page."""
    steps = map(without_page_number, declared or _shown_trail(document, objects))
    return tuple(dict.fromkeys(filter(None, steps)))


def _shown_trail(document: Document, objects: Objects) -> tuple[str, ...]:
    tree = document.tree
    for node in sorted({*tree.classed(_is_marked), *tree.select(_LABELLED)}):
        if 0 < tree.text_length(node) <= _LONGEST_TRAIL and tree.find("a", node):
            texts = (tree.join(run) for run in objects.runs(node))
            steps = (text.strip(_SEPARATORS) for text in texts if not text.endswith(":"))
            return tuple(step for step in steps if any(map(str.isalnum, step)))
    return ()


@lru_cache(maxsize=4096)
def _is_marked(name: str) -> bool:
    return any(stem in name.lower() for stem in BREADCRUMB_MARKUP)
