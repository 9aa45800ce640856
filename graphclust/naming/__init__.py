"""Names, keywords and representative documents of clusters."""
