"""Saved pages, archives and price tables, each as a stream of captures."""
