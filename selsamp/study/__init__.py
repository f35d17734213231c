"""Many seeded runs, their statistics, their figures and the verdicts on claims."""
