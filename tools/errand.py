"""`Errand`, under the path that the manual gives."""

from .runtime.call import Errand

__all__ = ["Errand"]
