"""Each project's current map, and what is cached for it."""
