"""Finding shops: candidates from a file or a search server, and a short survey of each."""
