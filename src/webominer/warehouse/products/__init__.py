"""Products, which group offers: matches, rulings and the search index."""
