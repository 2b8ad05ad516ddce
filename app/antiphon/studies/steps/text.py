"""A page of the experimenter's own text."""

from antiphon.studies.step_kit.reading import Reading


class TextStep(Reading):
    """Shows a page of Markdown."""
