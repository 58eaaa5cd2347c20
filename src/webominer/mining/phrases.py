"""Finding the vocabulary's phrases in text."""

import re
from functools import cached_property

# Scripts that part words by spaces. A phrase in one of them matches only whole words.
_LETTER = "a-z\u00df-\u024f\u0370-\u052f\u1e00-\u1eff"
_IS_LETTER = re.compile(f"[{_LETTER}*]").match
_WILDCARDS = {"#": r"\d+(?:[.,]\d+)?", "*": r"\w*", " ": r"\s"}
_END = ""

_Trie = dict[str, "_Trie"]


def _pattern(trie: _Trie) -> str:
    branches = [(_WILDCARDS.get(char) or re.escape(char)) + _pattern(trie[char]) for char in trie if char]
    if _END in trie:
        branches.append("")
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


class Phrases:
    """A list in the vocabulary's notation. All methods take text in lower case, and compile on first use."""

    def __init__(self, *lists: str) -> None:
        self._lists = lists

    @cached_property
    def pattern(self) -> str:
        worded: _Trie = {}
        others: _Trie = {}
        for phrase in filter(None, (" ".join(part.split()) for part in ",".join(self._lists).split(","))):
            node = worded if _IS_LETTER(phrase) or phrase[0] == "#" else others
            for char in phrase:
                node = node.setdefault(char, {})
            node[_END] = {}
        parts = [f"(?<![{_LETTER}])(?!(?<=\\d)\\d){_pattern(worded)}"] if worded else []
        parts += [_pattern(others)] if others else []
        return f"(?:{'|'.join(parts)})(?!(?<=[{_LETTER}])[{_LETTER}])"

    @cached_property
    def _anywhere(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def search(self, text: str) -> re.Match[str] | None:
        return self._anywhere.search(text)

    def starts(self, text: str) -> re.Match[str] | None:
        return self._anywhere.match(text)

    def sub(self, replacement: str, text: str) -> str:
        return self._anywhere.sub(replacement, text)

    def is_all(self, text: str) -> bool:
        """Whether the text is one phrase and at most some punctuation."""
        return bool(self._anywhere.fullmatch(text.strip(" :.!-–|*()[]#")))

    def is_only(self, text: str) -> bool:
        """Whether the text is one phrase and nothing else."""
        return bool(self._anywhere.fullmatch(text))

    def ends(self, text: str, slack: int = 0) -> bool:
        """Whether a phrase ends within `slack` characters of the text's end."""
        return any(len(text) - found.end() <= slack for found in self._anywhere.finditer(text))
