"""Messages for a person, and exit codes. Data goes to standard output, everything here to standard error."""

import sys

from webominer.model.text import printable

FAILURE = 1
WRONG_USAGE = 2
PARTLY_FAILED = 3
INTERRUPTED = 130


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)
