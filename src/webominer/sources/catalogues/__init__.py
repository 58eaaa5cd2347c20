"""Catalogues: merchant feeds, shop programs' JSON and exports, and any other XML or JSON that lists items."""
