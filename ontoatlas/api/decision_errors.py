"""The error for a decision that conflicts with a stored one."""

from typing import Literal

from ontoatlas.model.errors import AtlasError


class ConflictError(AtlasError):
    """A decision was not stored.

    `reason` is "changed" if the pair's stored decision is not the expected one, and "exact_match"
    if a term already has another exact match.
    """

    def __init__(self, message: str, reason: Literal["changed", "exact_match"]) -> None:
        super().__init__(message, reason)
        self.message, self.reason = message, reason

    def __str__(self) -> str:
        return self.message
