"""Wrappers around the Trainer."""
