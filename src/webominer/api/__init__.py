"""Each use case once, with its transaction. The command line, the dashboard and `webominer` itself call these."""
