"""What can go wrong."""

import inspect
import warnings


class Error(Exception):
    """Anything that Faunarium refuses. As text it is the whole report, with the line at fault.

    Attributes:
        message: The report's first line.
        file: The script, scenario or table at fault, if any.
        line: The line there, from 1.
    """

    def __init__(
        self, report: str, message: str = "", file: str | None = None, line: int | None = None
    ) -> None:
        """Takes the report and its parts."""
        super().__init__(report, message, file, line)
        self.message = message or report
        self.file = file
        self.line = line

    def __str__(self) -> str:
        return str(self.args[0])


class InputError(Error, ValueError):
    """A name, a value, a shape or a file is wrong."""


class ScriptError(Error):
    """A script failed. The run is as it was before that tick."""

    def _render_traceback_(self) -> list[str]:
        # A notebook shows this in place of Python's frames, which say nothing of the script.
        return [f"ScriptError: {self}"]


class LimitError(Error):
    """The model passed a limit, which `limits` can raise."""


class FileError(Error):
    """A file could not be read or written."""


class ModelWarning(UserWarning):
    """Something runs, but was probably not meant."""


def warn(report: str) -> None:
    """Gives a warning, from the first line that is not the package's own."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(report, ModelWarning, stacklevel=level)
