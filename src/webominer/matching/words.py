"""A name as comparable words."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_SIGNS = str.maketrans({"™": " ", "®": " ", "©": " ", "″": '"', "”": '"', "“": '"', "’": "'", "×": "x", "ł": "l"})
_DASHES = re.compile("[\u2010-\u2015]")
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
# Letters and digits, with the marks that part numbers are written with between them.
_CHUNK = re.compile(r"[^\W_]+(?:[-./][^\W_]+)*")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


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
    return folded if folded.isalnum() else _NOT_ALPHANUMERIC.sub("", folded)
