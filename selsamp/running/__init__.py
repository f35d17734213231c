"""Calling the oracle, and knowing when to stop."""
