"""From aligned slots to named, typed columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, starmap
from operator import eq
from statistics import fmean
from typing import Literal

from webominer.document import NONE, Tree, facts
from webominer.mining.records import naming
from webominer.mining.records.alignment import Slot, join_moved
from webominer.mining.records.fields import Field, FieldReader
from webominer.mining.records.labels import COLONS
from webominer.mining.records.values import column_type, is_media_file, shared_label, unit_of
from webominer.model import Cell, ColumnType
from webominer.vocabulary.columns import LEAD_INS

Part = Literal["text", "url", "section"]
Roles = Sequence[Mapping[str, int]]  # for the first records: the node of each product field, as mined

_TYPED_FROM = 24  # values, spread over the column
_DESCRIPTION = 60  # mean characters from which an unnamed text is a description


@dataclass(eq=False)
class Draft:
    """A column with its origin: one part of the fields in some slots.

    `heading` is what the page itself calls it.
    A loop's draft has the drafts of its items in `inner`.
    """

    slots: list[Slot]
    fields: dict[int, Field]
    part: Part = "text"
    name: str = ""
    type: ColumnType = "text"
    heading: str = ""
    inner: list["Draft"] = field(default_factory=list)
    cells: dict[int, Cell] = field(default_factory=dict)
    is_list: bool = False
    role: str = ""

    @property
    def first(self) -> Field:
        return next(iter(self.fields.values()))

    @cached_property
    def texts(self) -> list[str]:
        return [cell for cell in self.cells.values() if isinstance(cell, str)]

    @cached_property
    def is_constant(self) -> bool:
        return len(self.cells) > 1 and all(starmap(eq, pairwise(self.cells.values())))


def draft_columns(reader: FieldReader, slots: Sequence[Slot], count: int, roles: Roles = ()) -> list[Draft]:
    """The columns of `count` aligned records: in page order, but for the constant ones, which come last."""
    drafts = []
    for group in join_moved([slot for slot in slots if slot.fields]):
        fields = dict(sorted((index, item) for slot in group for index, item in slot.fields.items()))
        drafts.append(_draft(reader, group, fields))
    drafts = _without_copies(drafts)
    _give_roles(reader.tree, drafts, roles)
    title = next((draft for draft in drafts if draft.role == "name"), None) or _title(reader, drafts, count)
    _name(reader, drafts, title)
    drafts = _with_links(drafts, title)
    return sorted(drafts, key=lambda draft: draft.is_constant and not draft.heading and count > 2)


def rows_of(drafts: Sequence[Draft], count: int) -> list[dict[str, Cell]]:
    return [{draft.name: draft.cells.get(index) for draft in drafts} for index in range(count)]


def _draft(reader: FieldReader, slots: list[Slot], fields: dict[int, Field]) -> Draft:
    draft = Draft(slots, fields)
    draft.heading = naming.commonest([item.label for item in fields.values()])
    if draft.first.kind == "loop":
        _fill_loop(reader, draft)
        return draft
    draft.cells = {index: item.text for index, item in fields.items() if item.text}
    draft.heading = draft.heading or shared_label(draft.texts).rstrip(COLONS + " ")
    return draft


def _fill_loop(reader: FieldReader, draft: Draft) -> None:
    count = len(draft.slots[0].items)
    draft.inner = draft_columns(reader, draft.slots[0].inner, count)
    rows = iter(rows_of(draft.inner, count))
    draft.cells = {index: [next(rows) for _ in item.items] for index, item in draft.fields.items()}


def _without_copies(drafts: list[Draft]) -> list[Draft]:
    """The columns less constant icons, and values repeated for another screen size or for screen readers."""
    kept: list[Draft] = []
    for draft in drafts:
        if draft.first.kind == "image" and draft.is_constant and len(draft.cells) > 2 and kept and not draft.first.url:
            continue
        copied = (other for other in kept if draft.cells == other.cells and (other.first.url or not draft.first.url))
        if (
            len(draft.cells) < 3
            or draft.heading
            or draft.first.type in ("money", "integer")
            or "td[" in draft.first.path
            or not any(copied)
        ):
            kept.append(draft)
    return kept


def _give_roles(tree: Tree, drafts: list[Draft], roles: Roles) -> None:
    """Mark the columns that product mining read the name and the prices from, whatever the markup calls them."""
    texts = [draft for draft in drafts if draft.first.kind == "text"]
    for role in ("name", "price", "regular_price"):
        holders = Counter[Draft]()
        for row, nodes in enumerate(roles):
            if (node := nodes.get(role)) is not None:
                around = ((draft.fields[row].node, -at) for at, draft in enumerate(texts) if row in draft.fields)
                holding = [(start, at) for start, at in around if start <= node < tree.end[start]]
                holders.update([texts[-max(holding)[1]]] if holding else [])
        for draft, _ in holders.most_common(1):
            draft.role = draft.role or role


def _title(reader: FieldReader, drafts: list[Draft], count: int) -> Draft | None:
    """The column that says what each record is: filled, varied, early, and a heading or a link."""

    def prominence(draft: Draft) -> float:
        shown, length = reader.tree.facts[draft.first.node], fmean(map(len, draft.texts))
        looks = 1.5 * bool(shown & facts.HEADING) + bool(draft.first.url) + 0.5 * bool(shown & facts.STRONG)
        size = min(length, 30) / 30 - (length > 2 * _DESCRIPTION)
        return 3 * len(set(draft.texts)) / count + looks + size - 0.1 * texts.index(draft)

    texts = [draft for draft in drafts if draft.first.kind == "text" and draft.texts]
    texts = [draft for draft in texts if column_type(draft.texts[:12]) == "text"]
    return max(texts, key=prominence, default=None)


def _name(reader: FieldReader, drafts: list[Draft], title: Draft | None) -> None:
    """Type and name each column. Where two want one name, the better evidence, then the fuller column, has it."""
    claims = []
    for index, draft in enumerate(drafts):
        names = _names(reader, draft, drafts[index - 1] if index else None, draft is title)
        rank = next(rank for rank, name in enumerate(names) if name)
        minor = draft.first.kind != "text" and not draft.inner, draft.is_constant and draft.type == "text"
        claims.append((not draft.role, *minor, rank, draft is not title, -len(draft.cells), index, names))
    taken: set[str] = set()
    for *_, index, names in sorted(claims):
        # A second value under one header is `price_2`; a second under one class name had better be called otherwise.
        free = (name for name in names[:-1] if name and name not in taken)
        drafts[index].name = naming.unique(names[0] or next(free, names[-1]), taken)
        taken.add(drafts[index].name)


def _names(reader: FieldReader, draft: Draft, before: Draft | None, is_title: bool) -> list[str]:
    """Names for a column, best first: the page's word, a known word in the markup, the values, any word, the type."""
    tree, item = reader.tree, draft.first
    draft.heading = draft.heading or table_header(reader, item)
    known, described = naming.attribute_names(tree, item)
    if item.kind not in ("text", "loop"):
        draft.type = item.type
        return ["", "", "", "", naming.name_of_type(draft.type)]
    stated = naming.as_name(draft.heading) or draft.role or naming.declared_name(tree, item)
    draft.type = _type(draft, naming.meaning_of(stated) or known)
    if not naming.suits(known, draft.type) or (is_title and known == "description"):
        known = ""
    if before and before.is_constant and before.texts and draft.type == "text":
        known = LEAD_INS.get(before.texts[0].lower(), known)
    from_values = _names_from_values(reader, draft, is_title, described)
    return [stated, known, *from_values, naming.name_of_type(draft.type)]


def table_header(reader: FieldReader, item: Field) -> str:
    cell = reader.grid.cell_of(item.node) if "td[" in item.path and item.path[0] != "+" else NONE
    return reader.grid.header(cell) if cell != NONE else ""


def _type(draft: Draft, meaning: str) -> ColumnType:
    if draft.inner:
        return draft.inner[0].type if is_plain_list(draft) else "text"
    return column_type(draft.texts[:: 1 + len(draft.texts) // _TYPED_FROM], meaning)


def is_plain_list(draft: Draft) -> bool:
    """A loop of single values, which may be links, as against one of whole rows."""
    return len({id(inner.slots[0]) for inner in draft.inner}) == 1 and not draft.inner[0].inner


def _names_from_values(reader: FieldReader, draft: Draft, is_title: bool, described: str) -> list[str]:
    if draft.inner:
        inner = draft.inner[0].name if is_plain_list(draft) and draft.inner[0].name not in ("title", "text") else ""
        return ["", described or inner or "items"]
    texts = draft.texts
    if draft.type == "money":
        return ["regular_price" if reader.tree.facts[draft.first.node] & facts.STRUCK else "price", ""]
    if draft.type in ("integer", "number"):
        years = all(len(text.strip("().")) == 4 and "1500" < text.strip("().") < "2100" for text in texts)
        return ["year" if years else naming.as_name(unit_of(texts)), described]
    if draft.type != "text":
        return [draft.type, ""]
    if draft.is_constant and len(texts) > 2:
        return ["", described or "label"]
    if lead_in := LEAD_INS.get(naming.commonest([text.partition(" ")[0].lower() for text in texts])):
        return [lead_in, ""]
    if reader.tree.tag[draft.first.node] == "time":
        return ["date", ""]
    return ["title" if is_title else "", "description" if fmean(map(len, texts)) > _DESCRIPTION else described]


def _with_links(drafts: list[Draft], title: Draft | None) -> list[Draft]:
    """Add a column for each distinct set of link targets. The title's is plain `url`."""
    links: dict[Draft, Draft] = {}
    taken = {draft.name for draft in drafts if draft.first.kind != "link"}
    for draft in sorted(drafts, key=lambda draft: (draft is not title, draft.first.kind != "text")):
        urls: dict[int, Cell] = {index: item.url for index, item in draft.fields.items() if item.url}
        if not urls or any(urls.items() <= link.cells.items() for link in links.values()):
            continue
        media = all(is_media_file(str(url)) for url in urls.values())
        own = "url" if draft.first.kind == "link" else f"{draft.name}_url"
        name = "media" if media else "url" if draft is title or (not links and draft.first.kind == "image") else own
        links[draft] = Draft(draft.slots, draft.fields, "url", naming.unique(name, taken), cells=urls)
        links[draft].type = "media" if media else "link"
        taken.add(links[draft].name)
    columns = []
    for draft in drafts:
        columns += _as_lists(draft, taken) if draft.inner and is_plain_list(draft) else [draft] if draft.cells else []
        columns += [links[draft]] if draft in links else []
    return columns


def _as_lists(draft: Draft, taken: set[str]) -> list[Draft]:
    """A loop of single values as a list of texts, and a second list of their links."""
    lists: list[Draft] = []
    for inner in draft.inner:
        name = naming.unique(f"{draft.name}_url", taken) if lists else draft.name
        taken.add(name)
        cells: dict[int, Cell] = {
            index: [row[inner.name] for row in rows if row[inner.name]]  # type: ignore
            for index, rows in draft.cells.items()
        }
        lists.append(
            Draft(
                draft.slots,
                draft.fields,
                inner.part,
                name,
                inner.type,
                draft.heading,
                [inner],
                cells,
                is_list=True,
            )
        )
    return lists
