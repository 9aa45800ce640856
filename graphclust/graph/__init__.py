"""From vectors to graphs, and graphs to and from other libraries."""
