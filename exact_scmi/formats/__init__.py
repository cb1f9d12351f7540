"""Text in, objects out, and back. No data file is ever executed."""
