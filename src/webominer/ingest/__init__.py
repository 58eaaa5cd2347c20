"""Crawls, mirrors, bulk loads and price tables: joins fetching, mining and the warehouse."""
