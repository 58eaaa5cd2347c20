"""Watches, subscriptions and the outbox."""
