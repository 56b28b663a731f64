"""The type of a nested value in a row."""

from typing import Any

type Item = dict[str, Any]
"""An object in a list of `TermDescriptionRow`; its keys depend on the column."""
