"""Builds the book: executes the notebooks, gathers their claims and renders the site."""
