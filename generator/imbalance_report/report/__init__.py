"""From results to a site. It reads nothing but `Results`."""
