"""The tagger: four small linear models that split a message into requests, and say what each asks and with which words.

Its weights are learned from `training/messages`. Word lists are evidence to it, never a veto.
"""

from .acts import ACTS, ENTRY_ACTS
from .features import Earlier
from .tagging import Request, tag, tag_as
from .words import Word

__all__ = ["ACTS", "ENTRY_ACTS", "Earlier", "Request", "Word", "tag", "tag_as"]
