"""Many participants: their consensus, how they differ, and what to expect of the next."""

from antiphon.engine.panel.panel import GUESSING_NOISE, METHODS, Panel
from antiphon.engine.panel.tastes import Split

__all__ = ["GUESSING_NOISE", "METHODS", "Panel", "Split"]
