"""The dashboard: pages that only read, and a JSON API through which they make every change."""
