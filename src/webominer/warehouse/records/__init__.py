"""Records of any list: templates, raw records and typed tables."""
