"""Turns a program's own documentation into modules."""

from typing import TYPE_CHECKING, Any

from apexe.scanner.model import Page, ScannedFlag, ScannedOperand

if TYPE_CHECKING:
    from apexe.scanner.styles import HelpParser

__all__ = ["HelpParser", "Page", "ScannedFlag", "ScannedOperand"]


def __getattr__(name: str) -> Any:
    """A scan that finds nothing new needs no parser."""
    if name != "HelpParser":
        raise AttributeError(name)
    from apexe.scanner.styles import HelpParser

    return HelpParser
