"""Noticing that a model's files have been saved."""

import os
from pathlib import Path

Stamp = tuple[int, int, int] | None


def _stamp(path: Path) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Watch:
    """It looks when it is asked, so a save just before a step is never missed."""

    def __init__(self, paths: list[Path]) -> None:
        self._stamps = {path: _stamp(path) for path in paths}

    def has_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def also(self, paths: list[Path]) -> "Watch":
        """One that knows these too, from now on."""
        wider = Watch(paths)
        wider._stamps.update(self._stamps)
        return wider
