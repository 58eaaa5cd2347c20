"""The data that a page's scripts hold, such as `__NEXT_DATA__`. No script is run."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from webominer.document import Document
from webominer.mining.embedded.values import decode, decode_json, listed

_STATE = re.compile(
    r"(?:__\w+__|[sS]tate|STATE|[dD]ata|DATA|[pP]roducts?)[\"'\]]{0,2}\s?=\s?(?:JSON\.parse\()?(?=[{\[\"])"
)
_LITERAL = re.compile(r"""[=:(,]\s*+(?:(?=(?:\[\s*+)?\{\s*+")|(?<=JSON\.parse\()(?=["']))""")
_STREAMED = re.compile(r"self\.__next_f\.push\((?=\[)")
_STREAM_ROW = re.compile(r"^[0-9a-f]+:([\[{].*)", re.MULTILINE)
_NUXT_START = re.compile(r'\s*\[\["(?:Shallow)?Reactive",\s?1\]|\s*\[\{"(?:data|state)":\s?1\b')
_MOST_STATES = 4  # in one script
_MOST_LITERALS = 200  # in one script


def script_data(document: Document, is_wanted: Callable[[str], object], *, anywhere: bool = False) -> Iterator[Any]:
    """The values in those scripts whose text is wanted.

    In JavaScript, only what is assigned to a name such as `state` near the top is read, or with `anywhere` all JSON.
    """
    stream = []
    for kind, text in document.scripts:
        if streamed := _STREAMED.match(text):
            stream += [part for part in listed(decode(text, streamed.end())) if isinstance(part, str)]
        elif "ld+json" in kind or not is_wanted(text):
            continue
        elif "json" in kind:
            value = decode(text.lstrip())
            yield _unflattened(value) if _NUXT_START.match(text) and isinstance(value, list) else value
        else:
            yield from _assigned(text)
            if anywhere:
                yield from _literals(text)
    yield from (decode(row[1]) for row in _STREAM_ROW.finditer("".join(stream)) if is_wanted(row[1]))


def _assigned(script: str) -> Iterator[Any]:
    # State is assigned near the top of its script; searching whole bundles would cost more than all mining.
    for assignment in list(_STATE.finditer(script, 0, 2000))[:_MOST_STATES]:
        state = decode(script, assignment.end())
        yield decode(state) if isinstance(state, str) else state


def _literals(script: str) -> Iterator[Any]:
    at = 0
    for _ in range(_MOST_LITERALS):
        if not (start := _LITERAL.search(script, at)):
            return
        if script[start.end()] in "\"'":
            value, at = decode(script, start.end()), start.end()
        else:
            value, at = decode_json(script, start.end())
        yield decode(value) if isinstance(value, str) else value


def _unflattened(cells: list[Any]) -> Any:
    """Nuxt's payload, in which objects and arrays hold the positions of their values. The result may have cycles."""
    values: list[Any] = [type(cell)() if isinstance(cell, (dict, list)) else cell for cell in cells]

    def at(position: Any) -> Any:
        return values[position] if type(position) is int and 0 <= position < len(values) else None

    wrappers = {n for n, cell in enumerate(cells) if isinstance(cell, list) and cell and isinstance(cell[0], str)}
    for position in sorted(wrappers, reverse=True):
        values[position] = at(cells[position][-1])
    for position, cell in enumerate(cells):
        if isinstance(cell, dict):
            values[position].update({key: at(inner) for key, inner in cell.items()})
        elif isinstance(cell, list) and position not in wrappers:
            values[position].extend(map(at, cell))
    return values[0]


def nested_objects(
    data: Any, is_wanted: Callable[[dict[str, Any]], object], *, inside: bool = False
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each wanted object with the keys that lead to it, less those that are ids; with `inside`, also those in one."""
    stack: list[tuple[str, Any]] = [("", data)]
    seen = set()
    while stack:
        trail, value = stack.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if type(value) is list:
            stack += [(trail, item) for item in reversed(value) if type(item) in (dict, list)]
        elif type(value) is dict:
            if is_wanted(value):
                yield trail, value
                if not inside:
                    continue
            for key, item in reversed(value.items()):
                if type(item) in (dict, list) and item:
                    stack.append((f"{trail[-200:]}.{key}" if key.replace("_", "").isalpha() else trail, item))
