"""What the study was about, told afterwards."""

from antiphon.studies.step_kit.reading import Reading


class DebriefStep(Reading):
    """Explains the study once the answers are in, and recalls the right to withdraw."""
