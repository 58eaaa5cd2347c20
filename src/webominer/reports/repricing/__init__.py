"""New prices for the own shop: the rules, the suggestions that follow from them, and files that a shop imports."""
