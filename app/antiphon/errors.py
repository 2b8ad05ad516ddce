"""Failures whose message is written for the user. Anything else is a bug."""


class AntiphonError(Exception):
    """The root of every expected failure. `code` names its kind in HTTP replies."""

    code = "error"

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        if code is not None:
            self.code = code


class InputError(AntiphonError, ValueError):
    """A file, option or value is wrong. The message names it and the cause."""

    code = "invalid"


class LimitError(InputError):
    """Input is past a stated limit."""

    code = "too_large"


class NotFoundError(AntiphonError):
    code = "not_found"


class LostFileError(NotFoundError):
    """A stored file is missing, or no longer what was stored."""


class UnavailableError(AntiphonError):
    """The database or the store does not answer, and may later."""

    code = "unavailable"


class UnauthorisedError(AntiphonError):
    """The caller has not shown who they are."""

    code = "unauthorised"


class ForbiddenError(AntiphonError):
    """The caller is known, and may not do this."""

    code = "forbidden"


class ConflictError(AntiphonError):
    """The request does not fit the present state."""

    code = "conflict"


class ThrottledError(AntiphonError):
    code = "throttled"


class ConvergenceError(AntiphonError):
    code = "not_converged"


class Remark(UserWarning):
    """What a command would print to stderr, such as how many rows were set aside."""
