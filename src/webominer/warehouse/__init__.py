"""Tables, migrations, transactions and search. The only package with SQL.

A function here takes the `Connection` of `Warehouse.read()` or `Warehouse.write()`, so that its caller decides what
commits together.
"""

from sqlalchemy import Connection

from webominer.warehouse.database.connections import Warehouse
from webominer.warehouse.database.errors import LeaseError, WarehouseError

__all__ = ["Connection", "LeaseError", "Warehouse", "WarehouseError"]
