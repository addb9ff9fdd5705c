"""From risks to flags, by costs, capacity and goals."""
