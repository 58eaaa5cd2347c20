"""Which passages of a page belong to its labelled main text."""

import re
from bisect import bisect
from collections import Counter, defaultdict

SHINGLE = 4  # words in a row that seldom match by chance


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def word_f1(text: str, main_text: str) -> float:
    found, wanted = Counter(words(text)), Counter(words(main_text))
    return 2 * (found & wanted).total() / max(found.total() + wanted.total(), 1)


def passage_labels(texts: list[str], hidden: list[bool], main_text: str) -> list[float]:
    """The share of each passage's words that the main text holds.

    A word of the main text is given to one passage only, so that a menu entry does not take credit for a heading:
    first to the long passages, then to the short ones that lie nearest to those.
    """
    wanted = words(main_text)
    places = defaultdict(list)
    for length in range(1, SHINGLE + 1):
        for start in range(len(wanted) - length + 1):
            places[tuple(wanted[start : start + length])].append(start)
    free = [True] * len(wanted)

    def claim(passage: list[str]) -> float:
        length, claimed, start = min(SHINGLE, len(passage)), 0, 0
        while start + length <= len(passage):
            best, best_run = 0, 0
            for place in places.get(tuple(passage[start : start + length]), ()):
                run, limit = 0, min(len(passage) - start, len(wanted) - place)
                while run < limit and free[place + run] and wanted[place + run] == passage[start + run]:
                    run += 1
                if run > best_run:
                    best, best_run = place, run
            if best_run >= length:
                free[best : best + best_run] = [False] * best_run
                claimed += best_run
                start += best_run
            else:
                start += 1
        return claimed / len(passage)

    passages = [words(text) for text in texts]
    labels = [0.0] * len(passages)
    long = [index for index, passage in enumerate(passages) if len(passage) >= 2 * SHINGLE]
    for index in sorted(long, key=lambda index: (hidden[index], -len(passages[index]))):
        labels[index] = claim(passages[index])
    anchors = [index for index in long if labels[index] > 0.5] or [len(passages) // 2]

    def distance(index: int) -> int:
        at = bisect(anchors, index)
        return min(abs(anchor - index) for anchor in anchors[max(at - 1, 0) : at + 1])

    short = [index for index, passage in enumerate(passages) if 0 < len(passage) < 2 * SHINGLE]
    for index in sorted(short, key=lambda index: (len(passages[index]) < 3, hidden[index], distance(index))):
        labels[index] = claim(passages[index])
    return labels
