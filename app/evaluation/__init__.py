"""Scoring a model on dialogues whose right outcome is known."""
