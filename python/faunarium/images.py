"""Pictures and animations."""

import base64
import os
from dataclasses import dataclass, field
from pathlib import Path

from faunarium import _values
from faunarium.errors import FileError, InputError


@dataclass(frozen=True)
class Image:
    """A picture or an animation, which a notebook shows.

    Attributes:
        format: "png" or "gif".
        data: What a file of it holds.
    """

    format: str
    data: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it to a file whose name ends as its format."""
        file = Path(_values.path("the file", path))
        if file.suffix.lower() != f".{self.format}":
            raise InputError(f"`{file}` should end in .{self.format}")
        try:
            file.write_bytes(self.data)
        except OSError as cause:
            raise FileError(f"`{file}` cannot be written: {cause.strerror}") from None

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        encoded = base64.b64encode(self.data).decode()
        if self.format == "png":
            return {"image/png": encoded}
        # Not every notebook shows image/gif, but all show this.
        return {"text/html": f'<img alt="An animation of the run" src="data:image/gif;base64,{encoded}">'}
