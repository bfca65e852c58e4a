"""Remove credentials and code from text before it is stored, shown or sent."""
