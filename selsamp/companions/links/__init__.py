"""The Missing Link (Cohn and Hofmann, 2000): one topic model of words and links."""
