"""Vector quantizers trained on small training sets (Cohn, Riskin and Ladner, 1994)."""
