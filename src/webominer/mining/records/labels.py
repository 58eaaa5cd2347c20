"""Labels such as `Author:` are no fields: each names the value after it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from webominer.document import Tree
from webominer.mining.records.fields import Field, Record
from webominer.mining.records.values import value_type

COLONS = ":："
_LONGEST_LABEL = 40
_LONGEST_CAPTION = 30
_NUMBERED = re.compile(r"\d{3}")  # as a case number or a date is, and no label


def is_label(tree: Tree, item: Field) -> bool:
    """Whether a field is a label: it ends with a colon, or is a `<dt>` or a row's header inside the record."""
    if item.kind != "text" or len(item.text) > _LONGEST_LABEL:
        return False
    if item.text[-1] in COLONS:
        return not _NUMBERED.search(item.text)
    return tree.tag[item.node] in ("dt", "th") and not item.url and item.path.count("/") > (tree.tag[item.node] == "th")


def find_captions(tree: Tree, records: Sequence[Record]) -> frozenset[str]:
    """Labels with no colon: words that recur before a changing value, alone with a figure or among others like them."""
    pairs = [
        (item, value, index)
        for index, record in enumerate(records)
        for item, value in pairwise(record)
        if item.type == "text" and value.kind == "text" and not item.url and len(item.text) <= _LONGEST_CAPTION
    ]
    counts = Counter(text for text, _ in {(item.text, index) for item, _, index in pairs})
    variety = Counter(text for text, _ in {(item.text, value.text) for item, value, _ in pairs})
    often = max(3, len(records) / 3)
    pairs = [pair for pair in pairs if counts[pair[0].text] >= often and variety[pair[0].text] > 1]
    alone = [pair for pair in pairs if _is_alone_with(tree, *pair[:2], is_one_row=_is_one_row(records[pair[2]]))]
    of_figures = Counter(item.text for item, value, _ in alone if value.type in ("integer", "number"))
    usual = [pair for pair in pairs if counts[pair[0].text] >= 0.9 * len(records)]
    return frozenset(text for text, count in of_figures.items() if count >= often) | _in_company(
        [*alone, *usual], often
    )


def _in_company(pairs: Sequence[tuple[Field, Field, int]], often: float) -> set[str]:
    """The texts that share a record with another such text in a like element, as the labels of a fact sheet do."""
    places = defaultdict[tuple[int, str], set[str]](set)
    for item, _, index in pairs:
        if not item.text[0].islower():  # "by" and "for" are parts of a sentence
            places[index, item.path.lstrip("+")].add(item.text)
    counts = Counter(text for texts in places.values() if len(texts) > 1 for text in texts)
    found = {text for text, count in counts.items() if count >= often}
    return found - {item.text for item, value, _ in pairs if value.text in found and value.path == item.path}


def _is_one_row(record: Record) -> bool:
    return record[-1].path[0] != "+"


def _is_alone_with(tree: Tree, item: Field, value: Field, is_one_row: bool) -> bool:
    """Whether an element inside the record holds just the two. Cells of a table's own columns do not count."""
    holder = tree.common_ancestor(item.node, value.node)
    is_column = tree.tag[holder] == "tr" and is_one_row and item.path.startswith("tr/") and item.path.count("td[") == 1
    return "/" in item.path and not is_column and tree.text_length(holder) <= len(item.text + value.text) + 2


def fold_labels(tree: Tree, record: Record, captions: Collection[str] = (), *, only_captions: bool = False) -> Record:
    """The record with each label moved into the field that it names. A label of nothing is dropped."""
    fields: Record = []
    label = None
    for item in record:
        if item.kind == "text" and (item.text in captions or (not only_captions and is_label(tree, item))):
            if label and label.text.count(" ") > 2:  # a title that happens to end with a colon
                fields.append(label)
            label = item
            continue
        if item.text.startswith(": "):  # as in <b>ISBN</b>: 978…
            if not (label or item.label or only_captions) and fields and fields[-1].kind == "text":
                label = fields.pop()
            item.text = item.text[2:]
            item.type = value_type(item.text)
        if label and item.kind == "text":
            item.label, label = label.text.rstrip(COLONS + " "), None
        fields.append(item)
    return fields
