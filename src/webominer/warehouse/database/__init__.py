"""The database itself: engines, transactions, migrations, leases, backups and raw queries."""
