"""Learning by example: the values of one record say which list is wanted, and what its columns are called."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from webominer.document import Document
from webominer.mining.records.naming import unique
from webominer.mining.records.values import column_type, value_type
from webominer.wrappers.profiles import texts_in
from webominer.wrappers.reading import Extraction, cut_out
from webominer.wrappers.wrapper import Cut, Wrapper, WrapperColumn

Example = Mapping[str, str]

# How well a cell shows a value.
# PARTLY is for a value that runs over the cell's edge, or takes in its label.
EXACT, SAME_WORDS, INSIDE, PARTLY = 4, 3, 2, 1
_NOT_WORDS = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d(?:[\d.,'’ ]*\d)?")
_CONTEXT = 3  # characters on either side of a value that are remembered to cut it out


def normal(text: str) -> str:
    """A text without what a person changes in retyping: letter case, spacing, punctuation and accents."""
    return _NOT_WORDS.sub("", unicodedata.normalize("NFKD", text).casefold())


def _amount(text: str) -> str:
    """The digits of the first number, without zero cents: 1299 is $1,299.00."""
    found = _NUMBER.search(text)
    return normal(re.sub(r"[.,]00$", "", found[0])) if found else ""


def showing(text: str, value: str, kind: str = "text") -> int:
    """How well a cell's text shows an example's value; 0 for not at all."""
    if text == value:
        return EXACT
    if kind in ("link", "image", "media"):
        return SAME_WORDS if "/" in value and text.endswith(value.lstrip(".")) else 0
    if normal(text) == normal(value) != "":
        return SAME_WORDS
    is_figure = value_type(value) in ("money", "integer", "number")
    if is_figure and value_type(text) in ("money", "integer", "number", "rating") and _amount(text) == _amount(value):
        return SAME_WORDS
    return INSIDE if _find(text, value) else 0


def _find(text: str, value: str) -> re.Match[str] | None:
    return re.search(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", text, re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Choice:
    """The columns that show each name's values equally well, and the rows in which the examples were found."""

    columns: Mapping[str, Sequence[WrapperColumn]]
    rows: Sequence[int]
    quality: float
    partial: Collection[str]


def choose_columns(wrapper: Wrapper, reading: Extraction, examples: Sequence[Example]) -> Choice | None:
    """The columns for the examples' names; None unless each example is a record and each name has a column."""
    scores: dict[str, dict[str, int]] = {}
    rows = []
    for example in examples:
        graded = [_grade(wrapper, reading, row, example) for row in range(len(reading.spans))]
        worth = [sum(max(g.values()) for g in grades.values()) if all(grades.values()) else 0 for grades in graded]
        if not any(worth):
            return None
        rows.append(worth.index(max(worth)))
        for name, grades in graded[rows[-1]].items():
            before = scores.get(name, grades)
            scores[name] = {key: min(grade, before[key]) for key, grade in grades.items() if key in before}
    if not all(scores.values()):
        return None
    best = {
        name: [column for column in wrapper.columns if grades.get(column.key) == max(grades.values())]
        for name, grades in scores.items()
    }
    nested = sum(bool(columns[0].columns and not columns[0].is_list) for columns in best.values())
    quality = sum(min(max(grades.values()), SAME_WORDS) for grades in scores.values()) - 1.5 * nested
    partial = [name for name, grades in scores.items() if max(grades.values()) == PARTLY]
    return Choice(best, rows, quality / len(scores), partial) if 2 * len(partial) <= len(scores) else None


def _grade(wrapper: Wrapper, reading: Extraction, row: int, example: Example) -> dict[str, dict[str, int]]:
    grades: dict[str, dict[str, int]] = {name: {} for name in example}
    for column in wrapper.columns:
        texts = texts_in(reading.cells[column.key].get(row))
        texts += [" ".join(texts)] if column.is_list and len(texts) > 1 else []
        for name, value in example.items():
            grade = max((showing(text, value, column.type) for text in texts), default=0)
            if grade := grade or max((_partly(column, text, value) for text in texts), default=0):
                grades[name][column.key] = grade
    return grades


def _partly(column: WrapperColumn, text: str, value: str) -> int:
    """The grade of a value copied with its label, as in `Price: $5`, or across two fields; else 0."""
    wanted, shown, label = normal(value), normal(text), normal(column.heading)
    if column.part == "url" or column.type == "image" or not wanted:
        return 0
    if label and wanted == label + shown:
        return SAME_WORDS
    is_most = shown in wanted and 3 * len(shown) >= len(wanted)
    return PARTLY if is_most or wanted == label or (len(wanted) > 1 and wanted in label + shown) else 0


def name_columns(wrapper: Wrapper, reading: Extraction, choice: Choice, examples: Sequence[Example]) -> Wrapper:
    """The wrapper with the examples' columns first, under their names, and warnings where one is ambiguous."""
    named, used, warnings = list[WrapperColumn](), set[str](), list(wrapper.warnings)
    for name, options in choice.columns.items():
        free = [column for column in options if column.key not in used] or list(options)
        column, *others = sorted(free, key=lambda option: _preference(option, name))
        shown = [(row, example[name]) for row, example in zip(choice.rows, examples, strict=True) if name in example]
        ruled = _named(column, name, reading, shown)
        if ruled.cut or column.key in used:  # the column that it is read from stays too, so it needs its own key
            ruled = replace(ruled, key=unique(name, {each.key for each in [*wrapper.columns, *named]}))
        else:
            used.add(column.key)
        named.append(ruled)
        if name in choice.partial:
            read = ", ".join(texts_in(reading.cells[column.key].get(shown[0][0])))
            warnings.append(f"No field is just {shown[0][1]!r}, so {name} is the nearest one, which has {read!r}.")
        else:
            warnings += _alternatives(name, column, others, reading)
    columns = list(named)
    for column in wrapper.columns:
        if column.key not in used:
            columns.append(replace(column, name=unique(column.name, {each.name for each in columns})))
    return replace(wrapper, columns=tuple(columns), warnings=tuple(warnings))


def _preference(column: WrapperColumn, name: str) -> tuple[bool, bool, float]:
    return column.name != name, bool(column.columns), -column.profile.filled * column.profile.distinct


def _named(column: WrapperColumn, name: str, reading: Extraction, shown: list[tuple[int, str]]) -> WrapperColumn:
    """The column under the user's name. A value that is only a part of its text is cut out by what is around it."""
    named, cells = replace(column, name=name, named=True), reading.cells[column.key]
    row, value = shown[0]
    text = cells[row]
    if not isinstance(text, str) or showing(text, value, column.type) != INSIDE:
        return named
    for cut in _cuts(text, value):
        if all(showing(cut_out(str(cells[row]), cut), value) > INSIDE for row, value in shown):
            values = [part for cell in cells.values() if (part := cut_out(str(cell), cut))]
            if 2 * len(values) >= len(cells) and (value_type(value) == "text" or column_type(values) != "text"):
                return replace(named, cut=cut, type=column_type(values), heading="")
    return named


def _cuts(text: str, value: str) -> Iterator[Cut]:
    """Punctuation is the surest bound, then a neighbouring word, then all the text on either side."""
    found = _find(text, value)
    assert found  # the value is inside the text
    before, after = text[: found.start()], text[found.end() :]
    marks = re.search(r"[\W_]*$", before), re.match(r"[\W_]*", after)
    words = re.search(r"\w*\W*$", before), re.match(r"\W*\w*", after)
    (left, right), (left_word, right_word) = ([part[0] if part else "" for part in pair] for pair in (marks, words))
    closing = right[:_CONTEXT] if right.strip() else right_word
    if left.strip() or not before:
        yield Cut(left[-_CONTEXT:], closing)
        yield Cut(left[-_CONTEXT:], closing, last=True)
    yield Cut(left_word, closing)
    yield Cut(left_word, right)
    yield Cut(left, closing, last=True)
    yield Cut(before, after)


def _alternatives(name: str, chosen: WrapperColumn, others: Sequence[WrapperColumn], reading: Extraction) -> list[str]:
    cells, notes = reading.cells[chosen.key], []
    for other in others:
        theirs = reading.cells[other.key]
        rows = [row for row in cells if row in theirs and normal(str(cells[row])) != normal(str(theirs[row]))]
        if rows:
            mine, alternative = (", ".join(texts_in(column[rows[0]])) for column in (cells, theirs))
            notes.append(
                f"The example is ambiguous: {name} was taken from the column {chosen.name}, which in record "
                f"{rows[0] + 1} has {mine!r}, but could be {other.name}, which has {alternative!r}. "
                "Give that record as a second example to settle it."
            )
    return notes


def page_values(document: Document) -> list[str]:
    """All that an example's value could be: the texts of small elements, and addresses."""
    tree = document.tree
    holders = {tree.parent[node] for node in tree.texts}
    holders |= {tree.parent[node] for node in holders if node > 0}
    texts = [tree.text(node) for node in sorted(holders) if tree.text_length(node) < 400]
    addresses = [*map(document.href, tree.find("a")), *map(document.image, tree.find("img"))]
    return list(dict.fromkeys(filter(None, [*(tree.value[node] for node in tree.texts), *texts, *addresses])))
