"""From atoms to a tree: what belongs to what."""
