"""The tables, one topic a module. Every change here needs a migration in `migrations/versions`."""
