"""Target concepts: labelled domains to learn in experiments."""
