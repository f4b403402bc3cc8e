"""A running model."""

import dataclasses
import difflib
import json
import os
import secrets
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from faunarium import _frames, _sources, _values, errors
from faunarium._engine import Session
from faunarium._sources import Files, Given, Scenario, Settings
from faunarium._watch import Watch
from faunarium.errors import InputError
from faunarium.images import Image

Names = str | Iterable[str] | None

LARGEST_PICTURE = 8192
USUAL_FRAMES = 100


def open(
    scenario: Scenario,
    *,
    seed: int | None = None,
    set: Mapping[str, Any] | None = None,
    scripts: Mapping[str, str] | None = None,
    tables: Mapping[str, pd.DataFrame] | None = None,
    files: Files | None = None,
    watch: bool = False,
    threads: int | None = None,
    history: int = 256,
    series: bool = True,
    limits: Mapping[str, int] | None = None,
    strict: bool = False,
    jit: bool = True,
) -> "Run":
    """Sets up a scenario's world, or resumes a saved run.

    Args:
        scenario: A shipped model's name, a folder, a YAML file or a saved run. Or the scenario itself, as a
            dict or as YAML, whose other files are looked for in the current folder.
        seed: Decides every chance. Left out: the scenario's, or a new one.
        set: Overrides values of the scenario by their paths, as in `{"species.wolf.count": 300}`.
        scripts: Lua by name, in place of files: `{"sheep": "return species { ... }"}`.
        tables: DataFrames by the names that the scenario's `tables` and scripts know them by.
        files: What stands for any other file that the scenario names.
        watch: Whether a file that is saved takes effect at the next step.
        threads: For simultaneous species and layers. Left out: every CPU.
        history: Mebibytes of checkpoints. With 0, a rewind starts over and a failed tick is not undone.
        series: Whether metrics and records are kept at each tick. If not, asking for them repeats the run.
        limits: Changes the sandbox's limits, as in `{"agents": 20_000_000}`.
        strict: Whether warnings are errors.
        jit: Whether scripts are compiled. It never changes the result.
    """
    given = Given.of(scripts, tables, files)
    location = given.locate(scenario)
    settings = Settings(
        seed=None if seed is None else _values.whole("`seed`", seed),
        overrides=given.overrides + _values.assignments("`set`", set),
        files=given.files,
        limits=_sources.limits(limits),
        threads=_sources.threads(threads),
        history=_values.whole("`history`", history, most=2**32),
        series=bool(series),
        strict=bool(strict),
        jit=bool(jit),
    )
    if Session.is_save(location) and given.files:
        # A save has its own files, which only a reload replaces.
        plain = dataclasses.replace(settings, overrides=_values.assignments("`set`", set), files=[])
        run = Run(Session.open(location, plain), plain)
        run.reload(scripts=scripts, tables=tables, files=files)
    else:
        run = Run(Session.open(location, settings), settings)
        given.warn_of_unused(run._session.file_names())
    run.watch = watch
    return run


class Run:
    """A world with its scripts and its history. `faunarium.open` makes one.

    Every change is recorded, so a saved run replays with no Python. A call that raises has changed nothing,
    but for the ticks that it finished. What it gives is a copy, which the run never touches again.
    """

    def __init__(self, session: Session, settings: Settings) -> None:
        """Use `faunarium.open`."""
        self._session = session
        self._settings = settings
        self._watch: Watch | None = None

    def _fact(self, name: str) -> Any:
        return json.loads(self._session.describe())[name]

    @property
    def tick(self) -> int:
        """Ticks completed."""
        return self._session.tick()

    @property
    def hash(self) -> str:
        """Sixteen hex digits that stand for the whole world, as `--json` prints them."""
        return self._session.hash()

    @property
    def seed(self) -> int:
        """What all chance is drawn from."""
        return int(self._fact("seed"))

    @property
    def stopped(self) -> str | None:
        """The stop condition that holds, or the reason that a script gave for ending."""
        reason: str | None = self._fact("stopped")
        return reason

    @property
    def date(self) -> pd.Timestamp | None:
        """The present date, if the scenario has a calendar."""
        date = self._fact("date")
        return None if date is None else pd.Timestamp(date)

    @property
    def species(self) -> list[str]:
        """The species' names."""
        return list(self._fact("species"))

    @property
    def layers(self) -> list[str]:
        """The layers' names."""
        return list(self._fact("layers"))

    @property
    def params(self) -> dict[str, Any]:
        """The present value of all that `set` can change, by path."""
        return self._session.params()

    @property
    def watch(self) -> bool:
        """Whether a file that is saved takes effect at the next step."""
        return self._watch is not None

    @watch.setter
    def watch(self, on: bool) -> None:
        if on and self._watch is None:
            self.reload()
        self._watch = Watch(self._session.paths()) if on else None

    # Running

    def step(self, ticks: int = 1) -> None:
        """Runs so many ticks, or until the run stops. One that has stopped goes on if asked again."""
        if type(ticks) is not int or not 0 <= ticks <= _values.GREATEST_WHOLE:
            ticks = _values.whole("`ticks`", ticks)
        if self._watch is None:
            return self._session.step(ticks)
        for _ in range(ticks):
            self._follow_files()
            self._session.step(1)
            if self.stopped:
                break
        return None

    def run_until(self, test: "str | Callable[[Run], object]", *, ticks: int | None = None) -> bool:
        """Runs until a test passes or the run stops, and says whether the test passed.

        Args:
            test: As a scenario's `stop`, such as `"wolf < 10"`, or a function of the run.
            ticks: The most to take.
        """
        if not isinstance(test, str) and not callable(test):
            raise _values.wrong("the test", "text or a function", test)
        return self._run_until(test, None if ticks is None else _values.whole("`ticks`", ticks))

    def finish(self) -> None:
        """Runs to where `faunarium run` would end: the scenario's `ticks`, or its stop."""
        last_tick = self._fact("ticks") or self._fact("ticks_to_run")
        self._run_until(None, None if last_tick is None else max(last_tick - self.tick, 0))

    def _run_until(self, test: "str | Callable[[Run], object] | None", ticks: int | None) -> bool:
        endless = _values.GREATEST_WHOLE
        last_tick = endless if ticks is None else min(self.tick + ticks, endless)
        if not callable(test) and self._watch is None:
            return self._session.run_until(test, last_tick)

        while not (test(self) if callable(test) else self._session.run_until(test, 0)):
            if self.stopped or self.tick >= last_tick:
                return False
            self.step()
        return True

    def _follow_files(self) -> None:
        if self._watch is not None and self._watch.has_changed():
            self.reload()

    # Reading

    def metrics(self) -> pd.DataFrame:
        """`tick`, any `date`, and every metric, with a row for each tick from 0 to now."""
        return _frames.frame(self._session.metrics(), has_dates=self._fact("date") is not None)

    def metric(self, name: str) -> float:
        """One metric or head count, now. It is NaN if it has no value, like the mean of nobody."""
        value = self._session.metric(_values.text("a metric's name", name))
        return np.nan if value is None else value

    def agents(self, species: Names = None, fields: Names = None) -> pd.DataFrame:
        """A row for each living agent, in order of id, with the columns of `--agents`.

        Args:
            species: Only these species or tags.
            fields: Only `id` and these columns.
        """
        columns = self._session.agents(_values.names("a species", species), _values.names("a field", fields))
        return _frames.frame(columns, species=self.species)

    def links(self, network: str | None = None) -> pd.DataFrame:
        """`network`, `from`, `to` and the fields of each link, in one network or in all."""
        return _frames.frame(
            self._session.links(None if network is None else _values.text("a network", network))
        )

    def records(self, table: str) -> pd.DataFrame:
        """The rows that scripts have added to a table with `world.record`. It is empty until there is one."""
        columns = self._session.records(_values.text("a table's name", table))
        if len(columns[0][1]) == 0:
            for near in difflib.get_close_matches(table, self._session.record_tables(), n=1, cutoff=0.75):
                errors.warn(f"nothing has been recorded in `{table}`: did you mean `{near}`?")
        return _frames.frame(columns, has_dates=self._fact("date") is not None)

    def layer(self, name: str) -> NDArray[np.float64]:
        """A copy of a layer, as `[y, x]`. NaN is no data."""
        return self._session.layer(_values.text("a layer's name", name)).reshape(self._fact("shape"))

    # Changing

    def _command(self, kind: str, **fields: object) -> int | None:
        return self._session.command(json.dumps({kind: fields}))

    def set(self, path: str, value: Any) -> None:
        """Sets `params.NAME`, `species.NAME.params.NAME`, or a layer's `regrow`, `decay` or `diffuse`."""
        self._command("Set", path=_values.text("the path", path), value=_values.written(f"`{path}`", value))

    def set_layer(self, name: str, values: ArrayLike) -> None:
        """Sets every cell from an array, as `[y, x]`, or from one number.

        Values are held within the layer's `min` and `max`. A cell with no data keeps none.
        """
        shape = self.layer(name).shape
        cells = _values.numbers(f"the values for `{name}`", values)
        if cells.shape not in [shape, ()]:
            raise InputError(
                f"`{name}` has the shape {shape}, as [y, x], and these values have {cells.shape}"
            )
        self._session.set_layer(name, np.broadcast_to(cells, shape).ravel())

    def set_column(self, species: str, field: str, values: Any) -> None:
        """Sets a field, `x`, `y`, `z`, `pos` or `vel` of a whole species.

        Args:
            species: Its name.
            field: What to set.
            values: One for each row of `agents(species)`, in that order, or a single value. A vec is a tuple.
        """
        is_vec = _values.text("the field", field) in ("pos", "vel")
        # Asking for the field has a wrong name refused even if nobody is alive.
        ids = self._session.agents([_values.text("the species", species)], ["id" if is_vec else field])[0][1]
        self._session.set_column(species, field, _values.column(field, values, np.asarray(ids)))

    def set_table(self, name: str, table: pd.DataFrame) -> None:
        """Has a DataFrame stand for one of the scenario's `tables`, or adds it to them."""
        known = self._fact("tables")
        self.reload(tables={name: table})
        for near in difflib.get_close_matches(name, [] if name in known else known, n=1, cutoff=0.7):
            errors.warn(f"`{name}` is a new table: did you mean `{near}`?")

    def spawn(self, species: str, count: int = 1, *, at: ArrayLike | None = None, **fields: Any) -> list[int]:
        """Places agents, at random unless `at` is a place, sets their fields, and gives their ids."""
        first = self._command(
            "SpawnMany",
            species=_values.text("the species", species),
            count=_values.whole("`count`", count),
            at=_values.place("`at`", at),
            fields=[(name, _values.written(f"`{name}`", value)) for name, value in fields.items()],
        )
        if first is None:
            return []
        ids = np.asarray(self._session.agents([species], ["id"])[0][1])
        return list(ids[ids >= first].tolist())

    def kill(self, ids: int | Iterable[int] | pd.DataFrame) -> None:
        """Removes an agent, or several, by id or as rows of `agents()`."""
        if isinstance(ids, pd.DataFrame) and "id" in ids:
            ids = ids["id"]
        several = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
        self._command("KillMany", ids=sorted({_values.whole("an id", one) for one in several}))

    def link(self, network: str, start: int, end: int) -> None:
        """Links two agents by their ids, unless they are linked."""
        self._tie("Link", network, start, end)

    def unlink(self, network: str, start: int, end: int) -> None:
        """Removes their link."""
        self._tie("Unlink", network, start, end)

    def _tie(self, kind: str, network: str, start: int, end: int) -> None:
        ends = {"from": _values.whole("an id", start), "to": _values.whole("an id", end)}
        self._command(kind, network=_values.text("the network", network), **ends)

    def lua(self, code: str) -> str | None:
        """Runs Lua against the world, as the editor's console does, and gives what it prints or returns."""
        return "\n".join(self._session.console(_values.text("the code", code))) or None

    def reload(
        self,
        *,
        scripts: Mapping[str, str] | None = None,
        tables: Mapping[str, pd.DataFrame] | None = None,
        files: Files | None = None,
    ) -> list[str]:
        """Goes on with the same agents and new files, and gives the names of those that differed.

        With no arguments, it reads the files on disk again. Otherwise these stand for some, as in `open`.
        """
        given = Given.of(scripts, tables, files)
        # A save during the reload is then seen at the next step.
        watch = Watch(self._session.paths())
        if given.files:
            changed, notes = self._session.reload_given(given.files, given.overrides)
            given.warn_of_unused(self._session.file_names())
        else:
            changed, notes = self._session.reload()
            if self._watch is not None:
                self._watch = watch.also(self._session.paths())
        for note in notes:
            print(f"note: {note}")
        return changed

    # History

    def rewind(self, tick: int) -> None:
        """Goes to any tick that has been reached. The run then repeats its course, until it is changed."""
        self._session.rewind(_values.whole("the tick", tick))

    def restart(self, seed: int | None = None) -> None:
        """Begins again with no history, from this seed or a new one. The scripts stay compiled."""
        self._session.restart(secrets.randbits(32) if seed is None else _values.whole("`seed`", seed), None)

    def fork(self) -> "Run":
        """A run of its own, with the same past."""
        other = Run(self._session.fork(), self._settings)
        other._watch = self._watch
        return other

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the run so far to a file, which `open`, the command and the editor all take."""
        self._session.save(_values.path("the file", path))

    def __reduce__(self) -> tuple[Any, ...]:
        # The save holds the seed, the overrides and the files.
        settings = dataclasses.replace(self._settings, seed=None, overrides=[], files=[])
        return _unpickled, (self._session.to_bytes(), settings)

    # Showing

    def picture(self, size: int = 600, *, color_by: str | None = None) -> Image:
        """The world now. `size` is the longer side in pixels, and `color_by` a field to colour agents by."""
        color_by = None if color_by is None else _values.text("`color_by`", color_by)
        return Image(
            "png", self._session.picture(_values.whole("`size`", size, 16, LARGEST_PICTURE), color_by)
        )

    def animation(
        self,
        start: int = 0,
        stop: int | None = None,
        *,
        every: int | None = None,
        size: int = 480,
        fps: int = 20,
        color_by: str | None = None,
    ) -> Image:
        """A stretch of the run, drawn from a copy, so the run stays where it is.

        Args:
            start: The first tick, which the run must have reached.
            stop: The last, which may lie ahead. Left out: the present.
            every: Ticks to a frame. Left out: as many as give about 100 frames.
            size: The longer side, in pixels.
            fps: Frames a second.
            color_by: A field to colour agents by.
        """
        first = _values.whole("`start`", start)
        last = _values.whole("`stop`", self.tick if stop is None else stop, first)
        usual_gap = max(-(-(last - first) // USUAL_FRAMES), 1)
        gif = self._session.animation(
            (first, last),
            _values.whole("`every`", usual_gap if every is None else every, 1),
            _values.whole("`size`", size, 16, LARGEST_PICTURE),
            _values.whole("`fps`", fps, 1, 50),
            None if color_by is None else _values.text("`color_by`", color_by),
        )
        return Image("gif", gif)

    def __repr__(self) -> str:
        counts = "".join(f", {self._session.count(name):,} {name}" for name in self.species)
        return f"<Run of {self._fact('name')} at tick {self.tick}, seed {self.seed}{counts}>"

    def _repr_png_(self) -> bytes:
        return self.picture().data


def _unpickled(saved: bytes, settings: Settings) -> Run:
    return Run(Session.from_bytes(saved, settings), settings)
