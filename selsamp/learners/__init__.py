"""Models of the labels, one a module."""
