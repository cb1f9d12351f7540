"""Searches every statement of both papers for a counterexample. Run it as `python -m sweep`."""
