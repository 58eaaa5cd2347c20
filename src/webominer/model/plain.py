"""Model objects as plain JSON values."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

_AS_THEY_ARE = frozenset((str, int, float, bool, type(None)))


def plain(value: Any) -> Any:
    """Dataclasses become dicts, tuples lists, and amounts decimal strings."""
    if hasattr(value, "__dataclass_fields__"):
        return plain_fields(value)
    if isinstance(value, (tuple, list)):
        return [plain(item) for item in value]
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, Mapping):
        return {key: item if type(item) in _AS_THEY_ARE else plain(item) for key, item in value.items()}
    raise TypeError(f"{type(value).__name__} has no plain form")


def plain_fields(record: Any) -> dict[str, Any]:
    fields = {}
    for name in record.__dataclass_fields__:
        value = getattr(record, name)
        fields[name] = value if type(value) in _AS_THEY_ARE else plain(value)
    return fields
