"""Regressors that know their variance, after Cohn, Ghahramani and Jordan (1996)."""
