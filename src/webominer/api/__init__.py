"""The public Python calls, re-exported by `webominer`."""
