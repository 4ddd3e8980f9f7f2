"""Reading photos of receipts and screenshots of payments. Nothing here touches the database or looks at pixels."""

from .lines import Box
from .scanned_receipt import ScannedReceipt, read_receipt

__all__ = ["Box", "ScannedReceipt", "read_receipt"]
