"""A readable name for a column, from the best evidence that the page offers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from webominer.document import NONE, Tree
from webominer.mining.records.fields import Field
from webominer.model import ColumnType
from webominer.vocabulary.columns import PRESENTATION, SYNONYMS

_LONGEST_NAME = 40
_NAMING_ATTRIBUTES = ("data-field", "data-name", "data-testid", "data-test", "data-automation", "data-qa", "class")
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PRONOUNCEABLE = re.compile(r"(?:[^aeiouy]{0,3}[aeiouy]{1,3})+[^aeiouy]{0,3}")
_SIGNS = {"#": "number", "%": "percent", "№": "number"}
_TYPES_OF = {
    **dict.fromkeys(("price", "regular_price"), ("money",)),
    **dict.fromkeys(("date", "time", "departure", "arrival"), ("date", "time", "text")),
    **dict.fromkeys(("title", "name", "description", "author", "artist"), ("text",)),
    "salary": ("money", "text", "integer"),
    "duration": ("duration", "text", "integer"),
    "rating": ("rating", "number", "integer"),
    "score": ("rating", "number", "integer"),
}
_ANCESTORS = 3  # elements, from the value upwards, whose attributes may name it


@lru_cache(maxsize=1024)
def as_name(text: str) -> str:
    """Page text as a column name: lower-case words of any script, joined by underscores."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", _SIGNS.get(text.strip(), text))
    letters = (char if unicodedata.category(char)[0] in "LMN" else " " for char in unicodedata.normalize("NFKC", text))
    return "_".join("".join(letters).lower().split())[:_LONGEST_NAME].rstrip("_")


def meaning_of(name: str) -> str:
    """The known field that a name stands for, such as `price` for `preis_eur`; or ""."""
    return next((SYNONYMS[word] for word in name.lower().split("_") if word in SYNONYMS), "")


def suits(name: str, kind: ColumnType) -> bool:
    """Whether a name suits a type. A class is often a neighbour's: the shop's name inside `.price` is no price."""
    return kind in _TYPES_OF[name] if name in _TYPES_OF else kind in ("text", "integer", "number")


def name_of_type(kind: ColumnType) -> str:
    return {"money": "price", "integer": "number", "link": "url"}.get(kind, kind)


def unique(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return name if name not in taken else next(other for other in numbered if other not in taken)


def commonest(values: Sequence[str]) -> str:
    """The value that most of these share, or ""."""
    value, count = Counter(values).most_common(1)[0] if values else ("", 0)
    return value if 2 * count > len(values) else ""


def _own_elements(tree: Tree, item: Field) -> Iterator[int]:
    """The value's element and those around it that hold little else."""
    node, length = item.node, tree.text_length(item.node)
    for _ in range(min(item.path.count("/") + (item.path[0] == "+"), _ANCESTORS)):
        if node == NONE or (tree.text_length(node) > 1.5 * length + 12 and item.kind != "loop"):
            return
        yield node
        node = tree.parent[node]


def declared_name(tree: Tree, item: Field) -> str:
    """What microdata, or a responsive table's `data-label`, calls the value."""
    for node in _own_elements(tree, item):
        for attribute in ("data-label", "data-th", "itemprop", "property"):
            if (value := tree.attr(node, attribute)) and value not in ("url", "item"):
                return as_name(value.rpartition(":")[2] if attribute == "property" else value)
    return ""


def attribute_names(tree: Tree, item: Field) -> tuple[str, str]:
    """From class names and the like: a known field's name, and failing that any word that may describe the value."""
    described = ""
    for node in _own_elements(tree, item):
        for attribute in _NAMING_ATTRIBUTES:
            if value := tree.attr(node, attribute):
                known, other = _read_attribute(value)
                if known:
                    return known, described
                described = described or other
    return "", described


@lru_cache(maxsize=4096)
def _read_attribute(value: str) -> tuple[str, str]:
    """The known field and the describing word in class names. `job-title` is a title, `company-name` a company."""
    described = ""
    for name in value.split():
        if ":" in name or name.startswith(("text-", "font-", "fa-", "icon-", "js-", "leading-", "tracking-", "bg-")):
            continue
        words = [word.lower() for word in _WORDS.findall(name.rpartition("__")[2].partition("--")[0] or name)]
        known = [SYNONYMS[word] for word in words if word in SYNONYMS]
        if len(known) > 1 and known[-1] in ("name", "title", "time"):
            known.pop()
        if known and not (known[-1] == "size" and len(words) > 1):
            old = known[-1] == "price" and {"old", "was", "regular", "original"} & set(words)
            return "regular_price" if old else known[-1], ""
        plain = [word for word in words if word not in PRESENTATION and len(word) > 3]
        if plain and not any(map(str.isdigit, name)) and all(map(_PRONOUNCEABLE.fullmatch, plain)):
            described = described or "_".join(plain[-2:])
    return "", described
