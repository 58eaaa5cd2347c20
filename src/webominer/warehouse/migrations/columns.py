"""What the migrations build their tables from. Released migrations use it, so nothing here may change."""

import sqlalchemy as sa

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MONEY = sa.Numeric(15, 4)
MOMENT = sa.DateTime(timezone=True)


def reference(table: str, name: str, target: str, nullable: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{name}", ondelete="CASCADE")
    return sa.Column(name, ID, key, nullable=nullable)
