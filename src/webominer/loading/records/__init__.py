"""Wrappers and records in the warehouse: a wrapper for each template of a site, and typed tables of what they read."""
