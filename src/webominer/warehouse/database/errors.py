"""What can go wrong with a warehouse, and the drivers' errors put into a user's words."""

from sqlalchemy.exc import DBAPIError

from webominer.model import WebOMinerError


class WarehouseError(WebOMinerError):
    """A warehouse that cannot be opened, read or written."""


class LeaseError(WarehouseError):
    """Another live run holds the shop."""


_LOCKED = "{} is locked by another program; try again when that has finished."
_READ_ONLY = "{} cannot be written; check its permissions, or name another warehouse with --db."

# By SQLite's primary result code, or by PostgreSQL's SQLSTATE.
_SENTENCES = {
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_LOCKED": _LOCKED,
    "SQLITE_NOTADB": "{} is not a database; name a WebOMiner warehouse, or a new file, with --db.",
    "SQLITE_CORRUPT": "{} is damaged; restore it from a backup.",
    "SQLITE_CANTOPEN": "{} cannot be opened; check that its folder exists and that you may write there.",
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_FULL": "The disk that holds {} is full; free some space and run the command again.",
    "SQLITE_IOERR": "The disk that holds {} reported a fault; check it, and its free space, and try again.",
    "55P03": _LOCKED,
    "40P01": _LOCKED,
    "22003": "A number is too large for {}; give an amount under 100,000,000,000.",
    "25006": _READ_ONLY,
    "42501": "This user may not do that in {}; ask its administrator for the right, or connect as another user.",
    "53100": "The disk that holds {} is full; free some space and run the command again.",
}
_LOST_CONNECTION = ("08", "57P")


def explain(error: DBAPIError, name: str) -> WarehouseError | None:
    """A driver's error in a user's words. None when the fault is in our statement."""
    if sqlite_code := getattr(error.orig, "sqlite_errorname", None):
        sentence = _SENTENCES.get("_".join(sqlite_code.split("_")[:2]))
        return WarehouseError(sentence.format(name)) if sentence else None
    state = getattr(error.orig, "sqlstate", "")
    if state in _SENTENCES:
        return WarehouseError(_SENTENCES[state].format(name))
    if state.startswith(_LOST_CONNECTION) if state else (state is None and error.statement is None):
        return _unreachable(error, name)
    return _unreachable(error, name) if error.connection_invalidated else None


def _unreachable(error: DBAPIError, name: str) -> WarehouseError:
    cause = str(error.orig).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip(" .")
    return WarehouseError(f"Cannot reach {name} ({cause}); check the address, and that the server runs and has it.")
