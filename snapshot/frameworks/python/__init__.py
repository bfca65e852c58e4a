"""Python frameworks. They share one parse of a file, in `module.py`."""
