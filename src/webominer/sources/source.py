"""What every reader is given."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from webominer.values.dates import DateOrder


@dataclass(frozen=True, slots=True)
class Source:
    """A file to load, and what the user says of it. What the file itself says outranks that."""

    path: Path
    at: datetime
    url: str | None = None
    shop: str | None = None
    currency: str | None = None
    date_order: DateOrder | None = None
    decimal_mark: str | None = None
