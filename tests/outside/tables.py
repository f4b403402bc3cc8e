"""pandas reads the CSV and Parquet files of a sweep and of a run, with no options.

Usage: python tables.py PATH-OF-FAUNARIUM
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

FILES = {
    "study.yaml": """
scenario: scenario.yaml
replicates: 3
series: 2
vary:
  params.gain: [0.1, -1, 99]
  params.note: ["=1+1", 'a, "b"', naïve <text>]
  params.lucky: [true, false]
  world.size: [[4, 4], [5, 3]]
""",
    "scenario.yaml": """
ticks: 5
params: { gain: 1, note: plain, lucky: false }
world: { size: [8, 8] }
species: { coin: { count: 7 } }
metrics:
  wealth: { mean: coin.wealth }
  never: { mean: coin.wealth, where: wealth < 0 }
stop: coin == 0
""",
    "keeper.yaml": "{ ticks: 1, species: { keeper: { count: 1 } } }",
    "keeper.lua": """
return species { state = { n = 0, word = "", notes = map() }, step = function(me)
  me.n, me.word = -math.huge, "=1+1"
  me.notes = { [1] = math.huge, ["1"] = -1 / math.huge, [me] = 5e-324 }
end }
""",
    "coin.lua": """
return species { state = { wealth = 0 }, step = function(me)
  if world.params.gain > 90 then error("too rich,\\n by far") end
  if world.params.gain < 0 then return me:die() end
  if me:chance(0.5) then me.wealth = me.wealth + world.params.gain end
end }
""",
}

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    for file, text in FILES.items():
        (folder / file).write_text(text, encoding="utf-8")
    command = [Path(sys.argv[1]).resolve(), "sweep", "study.yaml", "--out", "out"]
    assert subprocess.run(command, cwd=folder).returncode == 1, "a third should fail"
    for table in ("series", "runs"):
        rows = pd.read_csv(folder / "out" / f"{table}.csv")
        columns = pd.read_parquet(folder / "out" / f"{table}.parquet")
        pd.testing.assert_frame_equal(rows, columns, rtol=1e-14, atol=0)
    assert len(rows) == 3 * 3 * 3 * 2 * 2
    assert set(rows["params.note"]) == {"'=1+1", 'a, "b"', "naïve <text>"}
    assert rows["wealth"].count() == rows["error"].count() == len(rows) // 3
    assert rows["params.lucky"].dtype == bool

    for file, read, word in [
        ("agents.csv", pd.read_csv, "'=1+1"),
        ("agents.parquet", pd.read_parquet, "=1+1"),
    ]:
        run = [command[0], "run", "keeper.yaml", "--agents", file]
        subprocess.run(run, cwd=folder, check=True)
        agent = read(folder / file).iloc[0]
        assert (agent["n"], agent["word"]) == (-math.inf, word)
        notes = json.loads(agent["notes"])
        assert notes == {"1": math.inf, "'1'": 0, "#1": 5e-324}
        assert math.copysign(1, notes["'1'"]) == -1
    print("pandas reads both forms alike.")
