"""What each turn did to the architecture, and the findings about it."""
