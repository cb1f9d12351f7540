"""The figures. Floats appear here only to place things; every printed number is rounded exactly."""
