"""How Tight Are the Vapnik-Chervonenkis Bounds? (Cohn and Tesauro, 1992)."""
