"""Model objects as plain JSON values."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any


def plain(value: Any) -> Any:
    """Dataclasses become dicts, tuples lists, and amounts decimal strings."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (tuple, list)):
        return [plain(item) for item in value]
    if isinstance(value, Decimal):
        return format(value, "f")
    if hasattr(value, "__dataclass_fields__"):
        return plain_fields(value)
    if isinstance(value, Mapping):
        return {key: item if item is None or type(item) is str else plain(item) for key, item in value.items()}
    raise TypeError(f"{type(value).__name__} has no plain form")


def plain_fields(record: Any) -> dict[str, Any]:
    values = ((name, getattr(record, name)) for name in record.__dataclass_fields__)
    return {name: value if value is None or type(value) is str else plain(value) for name, value in values}
