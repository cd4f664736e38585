"""Labelling by people: a project's store, its batches, and the answers that come back. Needs no torch."""
