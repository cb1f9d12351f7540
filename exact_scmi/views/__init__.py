"""Results as people see them. Nothing here decides anything."""
