"""Messages for a person, and exit codes. Data goes to standard output, everything here to standard error."""

import re
import sys

FAILURE = 1
WRONG_USAGE = 2
PARTLY_FAILED = 3
INTERRUPTED = 130

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text without the control characters by which a page could drive the terminal."""
    return _CONTROLS.sub("", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)
