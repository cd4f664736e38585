"""Unlabelled text, corrupted so that a model can learn by telling what was done to it."""
