"""Reading photos of receipts and screenshots of payments. Nothing here touches the database or looks at pixels."""

from .lines import Box
from .slip import Slip, read_slip

__all__ = ["Box", "Slip", "read_slip"]
