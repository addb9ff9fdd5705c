"""From risks to flags, by costs and capacity."""
