"""The appendix of Malek and Chiappa, Asymptotically Best Causal Effect Identification with
Multi-Armed Bandits."""

# The sections that lead the catalogue, in order. Other modules follow by name.
FIRST: tuple[str, ...] = (
    *("identification", "efficiency", "figure", "front_door"),
    *("concentration", "stitching", "least_squares"),
    *("count_tables", "variance_sequences", "corollaries", "best_arm"),
)
