"""The English phrases of a shopper's question that are filters, or mere padding, and not words to search for."""

AT_MOST = "under|below|less than|cheaper than|up to|at most|max|<=?"
AT_LEAST = "over|above|more than|at least|from|min|>=?"
IN_STOCK = "in stock"
ON_SALE = "on sale|on offer|discounted"
NEAR = "near|around"
# A question may go on to ask what every answer gives anyway: "…, how their price moved, and where to buy".
FURTHER_QUESTION = "how|where|when|what|which"
PADDING = frozenset({"the", "an", "and", "of", "for", "with", "me", "show", "find", "cheap", "cheapest", "best"})
