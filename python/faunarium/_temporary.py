"""A folder that lasts as long as its object."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Any


def _remove(path: Path, owner: int) -> None:
    # A forked child has the object too.
    if os.getpid() == owner:
        shutil.rmtree(path, ignore_errors=True)


class TemporaryFolder:
    """Pickled, it takes its files along, since the process that made it will remove them."""

    def __init__(self, files: dict[str, bytes] | None = None) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="faunarium-"))
        weakref.finalize(self, _remove, self.path, os.getpid())
        for name, contents in (files or {}).items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(contents)

    def __reduce__(self) -> tuple[Any, ...]:
        files = (file for file in self.path.rglob("*") if file.is_file())
        return type(self), ({file.relative_to(self.path).as_posix(): file.read_bytes() for file in files},)
