"""Detail pages of one template: what varies between them is data, and the constant text beside it names it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from webominer.document import Document, Tree, facts
from webominer.mining.records import naming
from webominer.mining.records.alignment import Symbol
from webominer.mining.records.fields import Field, FieldReader, Record
from webominer.mining.records.labels import COLONS, fold_labels
from webominer.mining.records.runs import Runs, Texture
from webominer.mining.records.siblings import Span
from webominer.mining.records.values import column_type, has_type, shared_label, without_label
from webominer.model import Cell
from webominer.vocabulary.columns import LEAD_INS
from webominer.wrappers.automaton import State
from webominer.wrappers.overrides import selected_fields
from webominer.wrappers.profiles import profile_of, texts_in
from webominer.wrappers.reading import Extraction, cut_out
from webominer.wrappers.verification import Misfit
from webominer.wrappers.wrapper import Wrapper, WrapperColumn

Place = tuple[str, str, str]  # a field's kind, its label, and its path unless the label is enough

_CONSTANT_SHARE = 0.6  # of the pages on which a text stands in one place, for it to be the template's
_LONGEST_CAPTION = 40
_MOST_APART = 4  # values of one place that are columns of their own; more, or a varying number, are a list
_MOST_COLUMNS = 120
_LONG = 80  # mean characters of a description
_OUTSIDE = facts.NAV | facts.CONTROL | facts.DIALOG


def body_of(tree: Tree) -> Span:
    body = next(iter(tree.find("body")), 0)
    return body, tree.end[body]


def shared_texture(documents: Sequence[Document]) -> Texture:
    found = [Runs(document, [body_of(document.tree)], Texture()).parts_of_short_texts() for document in documents]
    return Texture(frozenset().union(*found))


def page_fields(reader: FieldReader, captions: Collection[str]) -> Record:
    """The page's fields, each under the label that stands beside it or that it begins with."""
    tree, fields = reader.tree, list[Field]()
    shown = [item for item in reader.fields()[0] if item.kind != "link" and not tree.facts[item.node] & _OUTSIDE]
    caption, scope = "", range(0)
    for item, following in zip(shown, [*shown[1:], None], strict=False):
        if following and _bare(item.text) in captions and _is_beside(tree, item, following):
            following.label = following.label or _bare(item.text)
            if not item.label:
                continue
        fields.append(item)
    # A text with a colon that is not the template's own is data, such as a title before its subtitle.
    labels = {item.text for item in fields if item.text[-1] in COLONS and _bare(item.text) in captions}
    fields = fold_labels(tree, fields, labels, only_captions=True)
    for item in fields:
        if not item.label and item.kind == "text" and len(item.text) < 4 * _LONGEST_CAPTION:
            prefix = item.text.removesuffix(without_label(item.text))
            if prefix and _bare(prefix) in captions:
                item.label, item.text = _bare(prefix), item.text.removeprefix(prefix)
        if item.label:
            caption, scope = item.label, _siblings_like(tree, item.node)
        elif item.node in scope and item.kind == "text" and tree.tag[item.node] == tree.tag[scope.start]:
            item.label = caption  # a second author
    return _without_repeats(fields)


def _bare(label: str) -> str:
    return label.rstrip(COLONS + " ")


def _without_repeats(fields: Record) -> Record:
    """The fields with each labelled fact once: a page may state it in two tabs, or for two screen sizes."""
    first: dict[object, Field] = {}
    for item in fields:
        first.setdefault((item.label, item.text) if item.label else item, item)
    return list(first.values())


def _siblings_like(tree: Tree, node: int) -> range:
    return range(node, tree.end[tree.parent[node]]) if tree.tag[node] in ("a", "li", "dd") else range(0)


def _is_beside(tree: Tree, caption: Field, value: Field) -> bool:
    """Whether a caption names a value: it is alone in its element, and the value is next or shares its parent."""
    if caption.url or caption.node == value.node or value.kind != "text" or tree.tag[value.node] == "h1":
        return False
    holder = tree.common_ancestor(caption.node, value.node)
    if holder == value.node or holder == caption.node:
        return True
    own = next(node for node in (caption.node, *tree.ancestors(caption.node)) if tree.parent[node] == holder)
    return tree.text_length(own) <= len(caption.text) + 3


def find_captions(readers: Sequence[FieldReader]) -> frozenset[str]:
    """The template's own short texts that stand before something that varies."""
    pages = [reader.fields()[0] for reader in readers]
    counts = Counter(text for fields in pages for text in {item.text for item in fields})
    often = max(2, _CONSTANT_SHARE * len(pages))
    after, prefixed = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    values = set[str]()
    for fields in pages:
        for item, following in pairwise(fields):
            if counts[item.text] > 1 and len(item.text) <= _LONGEST_CAPTION and item.type == "text":
                after[item.text].add(following.text)
        for item in fields:
            if item.kind == "text" and (value := without_label(item.text)) != item.text:
                prefixed[item.text.removesuffix(value).rstrip()].add(value)
    captions = {text for text, nexts in after.items() if len(nexts) > 1 and counts[text] >= often}
    for fields in pages:  # "Paperback" on most pages is still a value, as it follows a caption that all have
        for item, following in pairwise(fields):
            if item.text in captions and counts[following.text] < counts[item.text]:
                values.add(following.text)
    labels = {text for text, count in counts.items() if count > 1 and text[-1:] in tuple(COLONS)}
    prefixes = {text for text, rests in prefixed.items() if len(rests) > 1}
    return frozenset(map(_bare, (captions - values) | labels | prefixes))


def _places(fields: Record, ambiguous: Collection[str]) -> dict[Place, Record]:
    places = defaultdict[Place, Record](list)
    for item in fields:
        places[item.kind, item.label, item.path if not item.label or item.label in ambiguous else ""].append(item)
    return places


def learn_template(documents: Sequence[Document], keep_constants: bool = False) -> Wrapper:
    """Learn a wrapper from detail pages. With `keep_constants` every text is a column, for examples to pick from."""
    texture = shared_texture(documents)
    readers = [FieldReader(document, [body_of(document.tree)], texture) for document in documents]
    captions = find_captions(readers)
    pages = [page_fields(reader, captions) for reader in readers]
    ambiguous = {label for fields in pages for label in _labels_in_several_places(fields)}
    places = [_places(fields, ambiguous) for fields in pages]
    states, columns = list[State](), list[WrapperColumn]()
    for place in dict.fromkeys(place for found in places for place in found):
        found = {page: own[place] for page, own in enumerate(places) if place in own}
        for position, runs in _split(found):
            is_common = len(runs) >= min(len(pages), max(2, len(pages) * (0 if place[1] else _CONSTANT_SHARE)))
            if keep_constants or (is_common and _varies(list(runs.values()))):
                state, column = _column(documents, place, position, runs)
                columns.append(replace(column, states=(len(states),)))
                states.append(state)
    columns = _named(columns, states, None if keep_constants else _MOST_COLUMNS)
    return Wrapper("detail", tuple(columns), tuple(states), texture=texture, captions=captions, url=documents[0].url)


def _varies(runs: Sequence[Record]) -> bool:
    """Whether some page has a value of its own here. A row of buttons may differ in length, but has none."""
    pages = Counter(text for run in runs for text in {item.text for item in run})
    return len(pages) > 1 and min(pages.values()) < (2 if max(map(len, runs)) > 1 else len(runs))


def _labels_in_several_places(fields: Record) -> list[str]:
    paths = Counter(label for label, _ in {(item.label, item.path) for item in fields if item.label})
    return [label for label, count in paths.items() if count > 1]


def _split(found: dict[int, Record]) -> list[tuple[str, dict[int, Record]]]:
    """A place's values as one list, whose position is "*", or as so many columns."""
    counts = {len(run) for run in found.values()}
    first = next(iter(found.values()))[0]
    if max(counts) > 1 and (len(counts) > 1 or max(counts) > _MOST_APART or first.label):
        return [("*", found)]
    return [(str(at), {page: [run[at]] for page, run in found.items()}) for at in range(max(counts))]


def _column(
    documents: Sequence[Document], place: Place, position: str, runs: dict[int, Record]
) -> tuple[State, WrapperColumn]:
    items = [item for run in runs.values() for item in run]
    first, texts = items[0], [item.text for item in items]
    tree, count = documents[next(iter(runs))].tree, len(documents)
    in_title = [run[0].text in (documents[page].title or "") for page, run in runs.items()]
    is_title = tree.tag[first.node] == "h1" or (
        2 * sum(in_title) > count and not first.label and first.text[0].isalnum()
    )
    known, described = naming.attribute_names(tree, first)
    stated = naming.as_name(first.label or shared_label(texts)) or naming.declared_name(tree, first)
    stated = LEAD_INS.get(stated, stated)
    kind = column_type(texts, naming.meaning_of(stated) or known) if first.kind == "text" else first.type
    by_look = "title" if is_title and position != "*" else known if naming.suits(known, kind) else ""
    by_type = "description" if kind == "text" and fmean(map(len, texts)) > _LONG else naming.name_of_type(kind)
    name = stated or by_look or (described if by_type in ("text", "number") else "") or by_type
    seen = tuple(dict.fromkeys(Symbol(item.kind, item.path, item.type, place[1], "", position) for item in items))
    cells: list[Cell] = [[item.text for item in run] for run in runs.values()]
    column = WrapperColumn(name, kind, name, heading=first.label, is_list=position == "*")
    state = State(seen, len(runs) < count, (State(seen),) if column.is_list else ())
    return state, replace(column, profile=profile_of(cells, count))


def _named(columns: list[WrapperColumn], states: list[State], most: int | None) -> list[WrapperColumn]:
    """The columns without repeats of a value, each name going to the one with the best claim to it."""

    def claim(column: WrapperColumn) -> tuple[bool, bool, bool, float]:
        is_title = states[column.states[0]].seen[0].path.rpartition("/")[2].startswith("h1")
        return not is_title, not column.heading, column.is_list, -column.profile.filled

    kept: dict[tuple[str, ...], WrapperColumn] = {}
    for column in sorted(columns, key=claim)[:most]:
        name = naming.unique(column.name, {other.name for other in kept.values()})
        kept.setdefault((name,) if column.heading else column.profile.samples, replace(column, name=name, key=name))
    return sorted(kept.values(), key=lambda column: column.states)


def read_detail(wrapper: Wrapper, document: Document) -> Extraction:
    """Read a detail page: a labelled value by its label, wherever it has moved, and any other by its path."""
    span = body_of(document.tree)
    reader = FieldReader(document, [span], wrapper.texture)
    record = page_fields(reader, wrapper.captions)
    fields, cells = {}, dict[str, dict[int, Cell]]()
    for column in wrapper.columns:
        if column.selector:
            found = list(selected_fields(document, column, [span]).values())
        else:
            found = [item for at in column.states for item in _consumed(wrapper.automaton[at], record)]
        texts = [text for item in found if (text := cut_out(item.text, column.cut))]
        fields[column.key] = {0: found[0]} if found else {}
        cells[column.key] = {0: texts if column.is_list else texts[0]} if texts else {}
    return Extraction(reader, [span], [record], fields, cells, [[]])


def _consumed(state: State, record: Record) -> Record:
    first, paths = state.seen[0], {symbol.path for symbol in state.seen}
    labelled = [item for item in record if item.kind == first.kind and item.label == first.label]
    found = [item for item in labelled if item.path in paths]
    if not found and first.label and len({item.path for item in labelled}) == 1:
        found = labelled
    return found if state.loop else found[int(first.position or 0) :][:1]


def verify_detail(wrapper: Wrapper, reading: Extraction) -> Misfit | None:
    """A misfit when a named column, or many of the usual ones, are missing or odd. One page may lack a field."""
    usual = [column for column in wrapper.shown if column.profile.filled == 1 and (column.states or column.selector)]
    odd = [column for column in usual if not _holds(column, reading)]
    if 3 * len(odd) > len(usual) or any(column.named or column.key == "title" for column in odd):
        return Misfit(f"{odd[0].name} is missing or of another type")
    return None


def _holds(column: WrapperColumn, reading: Extraction) -> bool:
    texts = texts_in(reading.cells[column.key].get(0))
    return bool(texts) and (column.type == "text" or has_type(texts, column.type, column.profile.samples, 0.5))
