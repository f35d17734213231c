"""The four companion papers."""
