"""Watches, digests and their delivery."""
