"""Runs, and the pages that they fetched."""
