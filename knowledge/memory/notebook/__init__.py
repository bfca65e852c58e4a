"""Each project's Markdown notes: writing, indexing, searching and restoring them."""
