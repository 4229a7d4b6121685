"""A table in the terminal: one group, and a private chat for each name."""

from pbp_adapters.terminal.adapter import TABLE, Shown, TerminalAdapter
from pbp_adapters.terminal.screen import render

__all__ = ["TABLE", "Shown", "TerminalAdapter", "render"]
