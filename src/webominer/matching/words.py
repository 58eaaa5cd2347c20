"""A name as comparable words."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain

_ACCENTS = re.compile("[\u0300-\u036f]")
_SIGNS = str.maketrans({"™": " ", "®": " ", "©": " ", "″": '"', "”": '"', "“": '"', "’": "'", "×": "x", "ł": "l"})
_DASHES = re.compile("[\u2010-\u2015]")
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
# Letters and digits, with the marks that part numbers are written with between them.
_CHUNK = re.compile(r"[^\W_]+(?:[-./][^\W_]+)*")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_TOKENS_KEPT = 2**14


def fold(text: str) -> str:
    """Text in one case, without accents or typographic signs."""
    if text.isascii():
        return text.lower()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold().translate(_SIGNS)))
    return _DASHES.sub("-", unicodedata.normalize("NFC", plain))


def words(folded: str) -> list[str]:
    """Runs of letters, and numbers, so that "128gb" and "128 gb" read alike."""
    return _WORD.findall(folded)


def chunks(folded: str) -> list[str]:
    """Words as they are written, so that "kdl-40z4100/b" stays whole."""
    return _CHUNK.findall(folded)


def squash(folded: str) -> str:
    """Letters and digits only."""
    if folded.isalnum() or not folded:
        return folded
    return (
        folded.encode().translate(None, _ASCII_MARKS).decode()
        if folded.isascii()
        else _NOT_ALPHANUMERIC.sub("", folded)
    )


def by_token(read: Callable[[str], Iterable[str]]) -> Callable[[str], Iterator[str]]:
    """Apply `read` to each part of a text between spaces, and remember its answers: names share most of their parts."""
    remembered = lru_cache(_TOKENS_KEPT)(lambda token: tuple(read(token)))
    return lambda text: chain.from_iterable(map(remembered, text.split()))
