"""What a study holds, in memory and on disk."""
