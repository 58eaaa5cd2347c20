"""What every reader is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from webominer.values.dates import DateOrder

CLOCK_SKEW = timedelta(days=1)  # a time this far ahead may be today's, in another zone


@dataclass(frozen=True, slots=True)
class Source:
    """A file to load, and what the user says of it.

    A table's own columns outrank `at`, `url`, `shop` and `currency`. `columns` gives the heading of each field that
    the user has named. `address` is where the file was downloaded from.
    """

    path: Path
    at: datetime
    url: str | None = None
    shop: str | None = None
    currency: str | None = None
    date_order: DateOrder | None = None
    decimal_mark: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    address: str | None = None

    @property
    def name(self) -> str:
        """What messages call it."""
        return self.address or str(self.path)
