"""Alembic's entry point. `versioning.migrate` supplies the connection and owns the transaction."""

from alembic import context

from webominer.warehouse.database.versioning import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
