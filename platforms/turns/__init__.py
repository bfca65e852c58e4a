"""Build turns from the adapters' signals, and work out what each did in a project."""
