"""An address taken apart: what it has in common with others, and which list it is only a view of."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from webominer.values.links import clean_link
from webominer.vocabulary import site_sections as words

Query = tuple[tuple[str, str], ...]

_PAGE_SEGMENT = re.compile(rf"(?:{'|'.join(sorted(words.PAGE_WORDS))})[-_]?(\d{{1,6}})(?:\.html?)?")
_LOCALE = re.compile(r"([a-z]{2})(?:[-_][a-z]{2})?")
_PLAIN_ADDRESS = re.compile(r"https?://([\w.:-]+)((?:/[\w./~%-]*)?)(?:\?([\w.,=&/~-]*))?", re.ASCII)
_OFFSET_KEYS = ("offset", "start")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"([0-9]{1,9})")
_LITERAL_FOLDERS = 2  # deeper ones vary too much to say what kind of page it is
_SHAPE_LENGTH = 5


class Address(NamedTuple):
    """`segments` and `query` are without tracking, the list's order, and `page`, which is empty on a first page."""

    host: str
    segments: tuple[str, ...]
    query: Query
    page: Query

    @property
    def base(self) -> "Address":
        """The same address without a page number."""
        return Address(self.host, self.segments, self.query, ()) if self.page else self

    @property
    def unfiltered(self) -> "Address":
        return Address(self.host, self.segments, tuple(pair for pair in self.query if not _is_filter(pair[0])), ())

    @property
    def page_number(self) -> int | None:
        """None where the address counts items, not pages."""
        if not self.page:
            return 1
        key, number = self.page[0]
        return None if key in _OFFSET_KEYS else int(number)

    @property
    def locale(self) -> str | None:
        first = _LOCALE.fullmatch(self.segments[0].lower()) if self.segments else None
        return first[0] if first and first[1] in words.LANGUAGE_FOLDERS else None

    @property
    def steps(self) -> tuple[str, ...]:
        """The segments after the language folder, in lower case."""
        return tuple(segment.lower() for segment in self.segments[bool(self.locale) :])

    @property
    def is_home(self) -> bool:
        return not self.query and [_stem(step) for step in self.steps] in ([], ["index"], ["default"], ["home"])

    @property
    def ending(self) -> str:
        return self.segments[-1].rpartition(".")[2].lower() if self.segments and "." in self.segments[-1] else ""

    @property
    def words(self) -> list[str]:
        """Each segment without its ending, then the words of a script's route."""
        routes = (part for key, value in self.query if key in words.ROUTE_KEYS for part in value.lower().split("/"))
        return [*map(_stem, self.steps), *routes]

    @property
    def grows(self) -> bool:
        """Whether it repeats itself, as a relative link does that is resolved against itself again and again."""
        long = (parts for parts in (self.segments, self.query) if len(parts) > 2)
        return any(count > 2 for parts in long for count in Counter(parts).values())

    def shape(self, literal_folders: int = _LITERAL_FOLDERS) -> str:
        """What addresses of one kind share, such as `/blog/*/*` or `/item.asp?no`."""
        steps = self.steps[:_SHAPE_LENGTH]
        literal = min(literal_folders, len(steps) - (self.ending in ("", "html", "htm")))
        path = [step if place < literal and _is_plain(step) else "*" for place, step in enumerate(steps)]
        keys = {f"{key}={value}" if key in words.ROUTE_KEYS and _is_plain(value) else key for key, value in self.query}
        slug = "~" if steps and not _is_plain(steps[-1]) else ""
        return f"/{'/'.join(path)}{slug}?{'&'.join(sorted(keys))}{'#' if self.page else ''}"

    def refinement_of(self, wider: "Address") -> str | None:
        """What this address adds to `wider`, as a shape; None unless it only adds."""
        depth = len(wider.segments)
        if self.host != wider.host or tuple(map(_stem, self.segments[:depth])) != tuple(map(_stem, wider.segments)):
            return None
        if self.base == wider.base or not set(wider.query) <= set(self.query):
            return None
        added = sorted({key for key, _ in set(self.query) - set(wider.query)})
        return "/*" * (len(self.segments) - depth) or f"?{'&'.join(added)}"


@lru_cache(maxsize=20_000)
def address_of(url: str) -> Address:
    """Equal for all spellings of one address."""
    netloc, path, pairs = _parts(clean_link(url))
    segments = [unquote(segment) for segment in path.split("/") if segment]
    query, page = [], _take_page_number(segments)
    for name, value in sorted(pairs):
        key = name.lower()
        if key in words.PAGE_KEYS and value.isdecimal() and len(value) < 10:
            if value != ("0" if key in _OFFSET_KEYS else "1"):
                page.append((key, value))
        elif key not in words.PRESENTATION_KEYS:
            query.append((key, value))
    host = netloc.lower().removeprefix("www.").removesuffix(":80").removesuffix(":443")
    return Address(host, tuple(segments), tuple(query), tuple(page))


def _parts(url: str) -> tuple[str, str, list[tuple[str, str]]]:
    """The host, path and query. Most addresses have nothing that takes the standard library's slow care."""
    if plain := _PLAIN_ADDRESS.fullmatch(url):
        return plain[1], plain[2], [pair.partition("=")[::2] for pair in (plain[3] or "").split("&") if pair]
    parts = urlsplit(url)
    return parts.netloc, parts.path, parse_qsl(parts.query, keep_blank_values=True)


def _take_page_number(segments: list[str]) -> list[tuple[str, str]]:
    """Remove a last `/page/2` or `/page-2`."""
    for length in (1, 2):
        if len(segments) >= length and (found := _PAGE_SEGMENT.fullmatch("".join(segments[-length:]).lower())):
            del segments[-length:]
            return [("page", found[1])] if found[1] != "1" else []
    return []


def _stem(segment: str) -> str:
    return segment.partition(".")[0]


def _is_plain(word: str) -> bool:
    """A word that a site's builder chose, unlike an id or a title's slug."""
    return word.count("-") < 2 and not _DIGIT.search(word)


def _is_filter(key: str) -> bool:
    return key.removesuffix("[]") in words.FILTER_KEYS or key.startswith(words.FILTER_PREFIXES)


def next_by_number(url: str, links: Iterable[str]) -> str | None:
    """The link to the same list with the next page number, for a pager that the miner did not recognise."""
    here = address_of(url)
    if (number := here.page_number) is None:
        return None
    for link in links:
        there = address_of(link)
        if there.page and there.page_number == number + 1 and there.base == here.base:
            return link
    return None


def page_after(previous: str, lost: str) -> str | None:
    """A guess at the page that follows one which could not be read, by the step from the page before it."""
    before, parts = _NUMBER.split(previous), _NUMBER.split(lost)
    is_alike = before[::2] == parts[::2]
    places = [at for at in range(1, len(parts), 2) if not is_alike or parts[at] != before[at]]
    if not places or places[-1] < len(_NUMBER.split(urlsplit(lost).netloc)):
        return None
    number = int(parts[places[-1]])
    # The first page often has no number. The second's is then 1 or 2, or else it counts the items before it.
    step = number - int(before[places[-1]]) if is_alike else 1 if number <= 2 else number
    parts[places[-1]] = str(number + step)
    return "".join(parts) if step > 0 else None
