"""pandas reads a sweep's CSV and Parquet files, with no options, to equal tables.

Usage: python tables.py PATH-OF-FAUNARIUM
"""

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
    print("pandas reads both forms alike.")
