"""Word lists, as data apart from the logic: adding a language here touches no algorithm."""
