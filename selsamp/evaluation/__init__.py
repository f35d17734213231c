"""How good a study's predictions are, and what they come to."""
