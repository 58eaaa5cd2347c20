"""Audits: checking a sample of each list template's cards against their items' own pages, and mending misreadings."""
