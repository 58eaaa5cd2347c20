"""Finding the list that examples come from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from rapidfuzz import fuzz, process

from webominer.document import NONE, Document, Tree
from webominer.mining.findings import find_products
from webominer.mining.products import Context
from webominer.mining.records.runs import Texture, element_key
from webominer.mining.records.siblings import ALIKE, Span, likeness, shape_of
from webominer.wrappers.candidates import Candidate, candidates
from webominer.wrappers.examples import (
    SAME_WORDS,
    Choice,
    Example,
    choose_columns,
    name_columns,
    normal,
    page_values,
    showing,
)
from webominer.wrappers.induction import induce, reprofiled
from webominer.wrappers.offers import as_products, govern_all
from webominer.wrappers.profiles import texts_in
from webominer.wrappers.reading import Extraction, read_list
from webominer.wrappers.wrapper import Wrapper, WrapperError

_TRIED = 6  # lists that hold the example
_NEAREST = 3
_BETTER = 0.3  # by which a less likely list must show the values more exactly, to be preferred


@dataclass(frozen=True, slots=True)
class _Found:
    wrapper: Wrapper
    reading: Extraction
    choice: Choice


def is_on_page(document: Document, value: str) -> bool:
    if normal(value) and normal(value) in normal(document.flow.string):
        return True
    return any(showing(text, value) or showing(text, value, "link") for text in page_values(document))


def not_on_page(documents: Sequence[Document], name: str, value: str) -> WrapperError:
    texts = [text for document in documents for text in page_values(document)]
    nearest = process.extract(
        value, list(dict.fromkeys(texts)), scorer=fuzz.ratio, processor=str.casefold, limit=_NEAREST
    )
    offered = ", ".join(repr(text[:80]) for text, _, _ in nearest) or "none, as the page has no text"
    return WrapperError(f"The example's {name}, {value!r}, is not on the page; the nearest values are {offered}.")


def learn_by_example(document: Document, examples: Sequence[Example]) -> Wrapper | None:
    """The wrapper of the list that has the examples among its records, if there is one."""
    context = Context.of(document)
    lists = chain(candidates(document, find_products(context)), _around(document, examples[0]))
    holding = (candidate for candidate in lists if _may_hold(document.tree, candidate.spans, examples[0]))
    found = [attempt for candidate in islice(holding, _TRIED) if (attempt := _try(document, candidate, examples))]
    if not found:
        return None
    # The user copied from what the page shows, not from a folded menu or a search box's suggestions.
    found = [one for one in found if not one.wrapper.locator.hidden] or found
    best = next(one for one in found if one.choice.quality > max(other.choice.quality for other in found) - _BETTER)
    wrapper = replace(best.wrapper, warnings=tuple(_other_lists(best, found)))
    wrapper = name_columns(wrapper, best.reading, best.choice, examples)
    wrapper, reading = reprofiled(wrapper, document), read_list(wrapper, document)
    return govern_all(as_products(wrapper), context, reading, best.choice.rows)


def _may_hold(tree: Tree, spans: Sequence[Span], example: Example) -> bool:
    """A quick test before aligning: a record has one of the example's longest values. A heading may have others."""
    wanted = sorted((normal(value) for value in example.values() if "/" not in value[:8]), key=len)[-2:]
    return not wanted or any(value in text for text in (normal(tree.text(*span)) for span in spans) for value in wanted)


def _try(document: Document, candidate: Candidate, examples: Sequence[Example]) -> _Found | None:
    """Read the list; and again, if the examples show that its text should be divided otherwise."""
    table = candidate.table(document)
    attempts = []
    for _ in range(2):
        wrapper = induce(table, candidate.kind)
        reading = read_list(wrapper, document)
        choice = choose_columns(wrapper, reading, examples)
        attempts += [_Found(wrapper, reading, choice)] if choice else []
        if choice and choice.quality >= SAME_WORDS:
            break
        if (texture := _texture_for(wrapper, reading, examples[0])) == wrapper.texture:
            break
        table = candidate.table(document, texture)
    return max(attempts, key=lambda attempt: attempt.choice.quality, default=None)


def _texture_for(wrapper: Wrapper, reading: Extraction, example: Example) -> Texture:
    """The texture under which an element whose text is just an example's value is read whole and on its own."""
    tree = reading.reader.tree
    cells = {normal(text) for column in reading.cells.values() for cell in column.values() for text in texts_in(cell)}
    keys = set()
    for value in example.values():
        if normal(value) not in cells:
            nodes = (node for span in reading.spans for node in _elements_showing(tree, value, span[0] + 1, span[1]))
            keys |= {element_key(tree, node) for node in islice(nodes, 1)}
    return Texture(wrapper.texture.inline_fields | keys, wrapper.texture.passages | keys)


def _elements_showing(tree: Tree, value: str, start: int, stop: int) -> Iterator[int]:
    wanted = normal(value)
    for node in range(stop - 1, start - 1, -1):
        is_about_as_long = len(wanted) <= tree.text_length(node) <= 2 * len(value) + 4
        if not tree.value[node] and is_about_as_long and normal(tree.text(node)) == wanted:
            yield node


def _around(document: Document, example: Example) -> Iterator[Candidate]:
    """Records that form no run, being few or scattered: the elements placed and built like one around the example."""
    tree = document.tree
    wanted = [normal(value) for value in example.values() if "/" not in value[:8]]
    longest = max(wanted, key=len, default="")
    for text in islice((node for node in tree.texts if longest and longest in normal(tree.value[node])), _NEAREST):
        for node in islice(tree.ancestors(text), 8):
            if tree.parent[node] != NONE and all(value in normal(tree.text(node)) for value in wanted):
                shape = shape_of(tree, node, tree.end[node])
                twins = (other for other in tree.find(tree.tag[node]) if tree.path[other] == tree.path[node])
                spans = [(twin, tree.end[twin]) for twin in twins if tree.text_length(twin)]
                spans = [span for span in spans if likeness(shape, shape_of(tree, *span)) >= ALIKE]
                if len(spans) > 1:
                    yield Candidate(tuple(spans))
                    break


def _other_lists(best: _Found, found: Sequence[_Found]) -> Iterator[str]:
    """A warning for each other list that has the examples, once however many ways it was found."""
    named = [best.reading.spans]
    for other in found:
        spans = other.reading.spans
        is_apart = all(spans[-1][1] <= known[0][0] or spans[0][0] >= known[-1][1] for known in named)
        if is_apart and other.choice.quality >= best.choice.quality:
            named.append(spans)
            unlike = next(span for row, span in enumerate([*spans, spans[0]]) if row not in other.choice.rows)
            yield (
                f"The example is ambiguous: it was taken from a list of {len(best.reading.spans)} records, but is also "
                f"in one of {len(spans)}, with {other.reading.reader.tree.text(*unlike)[:60]!r}. "
                "Give a second example from the list that you mean."
            )
