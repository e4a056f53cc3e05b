"""Turns a program's own documentation into modules."""

from apexe.scanner.model import Page, ScannedFlag, ScannedOperand
from apexe.scanner.styles import HelpParser

__all__ = ["HelpParser", "Page", "ScannedFlag", "ScannedOperand"]
