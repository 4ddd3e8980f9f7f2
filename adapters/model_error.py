"""The one error a model call raises."""

from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    from langchain_core.messages import UsageMetadata

Withheld = Literal["needed", "over_quota", "no_quota"]
"""Why no request was made: no model is set, the user's tokens for today are spent, or the user is allowed none."""
Reason = Literal["unreachable", "timeout", "rate_limited", "unauthorised", "rejected", "garbled", "at_limit", Withheld]
REASON_BY_STATUS: dict[int, Reason] = {
    401: "unauthorised",
    402: "rate_limited",
    403: "unauthorised",
    408: "timeout",
    429: "rate_limited",
}


class ModelError(Exception):
    """A model call that gave no usable answer. `detail` is short, and never holds the key."""

    def __init__(
        self,
        reason: Reason,
        detail: str = "",
        *,
        retry_after: float | None = None,
        usage: "UsageMetadata | None" = None,
    ) -> None:
        super().__init__(reason, detail)
        self.reason: Reason = reason
        self.detail = detail
        self.retry_after = retry_after
        """The least wait in seconds before another try; None where another try cannot help."""
        self.usage = usage
        """What the provider counted for an answer that it cut short."""

    @property
    def is_withheld(self) -> bool:
        return self.reason in get_args(Withheld)

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason
