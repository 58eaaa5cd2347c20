"""Mining a site's captures through its wrappers and storing them, for loads and crawls alike."""
