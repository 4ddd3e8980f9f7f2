"""Guesses which domain a message belongs to, with a small linear model over its words."""

from .model import Guess, classify

__all__ = ["Guess", "classify"]
