"""A branch or a session as one net change. Start at `changes.py`; `shapes.py` holds what the routes give."""
