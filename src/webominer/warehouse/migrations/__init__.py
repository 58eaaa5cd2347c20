"""Alembic's migrations, one topic each in `versions`."""
