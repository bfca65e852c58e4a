"""Read what git knows about a project, without writing anything or running its programs."""
