"""The informative part of a page: filters, block features and the main content."""
