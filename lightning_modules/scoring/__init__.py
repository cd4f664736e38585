"""Scores of predicted documents against true ones. No torch, so that `score` starts at once."""
