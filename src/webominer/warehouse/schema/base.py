"""The metadata that all tables share, and column types that behave alike on SQLite and PostgreSQL."""

from collections.abc import Iterable
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any

from sqlalchemy import Column, Dialect, ForeignKey, MetaData, TypeDecorator, types

from webominer.model.fields import OFFER_FIELDS
from webominer.model.times import in_utc

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

# SQLite numbers rows by itself only in a column declared INTEGER, which there has 64 bits.
Id = types.BigInteger().with_variant(types.Integer(), "sqlite")

_CENT = Decimal("0.01")
_SMALLEST = Decimal("0.0001")


def exact(amount: Decimal) -> Decimal:
    """An amount as the warehouse gives it back: two decimal places, or up to four where it has them."""
    cents = amount.quantize(_CENT)
    return cents if cents == amount else amount.quantize(_SMALLEST).normalize()


@lru_cache(maxsize=8192)  # prices recur, and a page of results reads thousands
def _stored_amount(value: float | Decimal) -> Decimal:
    return exact(Decimal(str(value)))


_stored_moment = lru_cache(maxsize=8192)(in_utc)  # so do times, as a page's offers are all seen at once


class Money(TypeDecorator[Decimal]):
    """A decimal of 15 digits, four of them after the point.

    SQLite keeps it as an integer or a double. A double tells all decimals of 15 digits apart, so every amount comes
    back exactly, and users' SQL can still compare and sort it as a number.
    """

    impl = types.Numeric(15, 4)
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> Any:
        return dialect.type_descriptor(
            types.Numeric(15, 4, asdecimal=False) if dialect.name == "sqlite" else types.Numeric(15, 4)
        )

    def process_result_value(self, value: Any, dialect: Dialect) -> Decimal | None:
        return None if value is None else _stored_amount(value)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite would drop the zone, so it is converted going in and put back coming out."""

    impl = types.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value if value is None or value.tzinfo is UTC else in_utc(value)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else _stored_moment(value)


class Text(TypeDecorator[str]):
    """Text without what a page can hold and a database cannot: NUL and unpaired surrogates."""

    impl = types.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None or value.isprintable():
            return value
        return value.replace("\0", "").encode(errors="replace").decode()


def field_columns(names: Iterable[str]) -> list[Column[Any]]:
    """A column for each of these offer fields."""
    sql: dict[str, Any] = {"money": Money, "integer": types.Integer, "number": types.Float, "boolean": types.Boolean}
    return [Column(name, sql.get(OFFER_FIELDS[name].type, Text), nullable=name != "name") for name in names]


def reference(name: str, target: str, *, nullable: bool = False, **options: Any) -> Column[int]:
    """A column that names a row of the `target` table; this row is deleted with that one."""
    return Column(name, Id, ForeignKey(f"{target}.id", ondelete="CASCADE"), nullable=nullable, **options)
