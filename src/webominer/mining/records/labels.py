"""Labels such as `Author:` are no fields: each names the value after it."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from webominer.document import Tree
from webominer.mining.records.fields import Field, Record
from webominer.mining.records.values import value_type

COLONS = ":："
_LONGEST_LABEL = 40
_LONGEST_CAPTION = 20


def is_label(tree: Tree, item: Field) -> bool:
    """Whether a field is a label: it ends with a colon, or is a `<dt>` or a row's header inside the record."""
    if item.kind != "text" or len(item.text) > _LONGEST_LABEL:
        return False
    if item.text[-1] in COLONS:
        return True
    return tree.tag[item.node] in ("dt", "th") and not item.url and item.path.count("/") > (tree.tag[item.node] == "th")


def find_captions(tree: Tree, records: Sequence[Record]) -> frozenset[str]:
    """Labels with no colon: words that recur across records, each alone in an element with a changing figure."""
    pairs = {
        (item.text, value.text, index)
        for index, record in enumerate(records)
        for item, value in pairwise(record)
        if value.type in ("integer", "number") and _is_alone_with(tree, item, value)
    }
    counts = Counter(caption for caption, _, _ in pairs)
    variety = Counter(caption for caption, _ in {pair[:2] for pair in pairs})
    return frozenset(text for text, count in counts.items() if count >= max(3, len(records) / 3) and variety[text] > 1)


def _is_alone_with(tree: Tree, item: Field, value: Field) -> bool:
    if item.type != "text" or item.url or len(item.text) > _LONGEST_CAPTION:
        return False
    holder = tree.common_ancestor(item.node, value.node)
    return "/" in item.path and tree.tag[holder] != "tr" and tree.text_length(holder) <= len(item.text + value.text) + 2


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
