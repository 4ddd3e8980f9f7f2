"""Conversations, and the turns that make up their transcripts."""
