"""Tables and figures that look into a result."""
