"""Tables agree with pandas: it reads ours with no options, and we read what it writes.

Usage: python tables.py PATH-OF-FAUNARIUM
"""

import datetime
import json
import math
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

FAUNARIUM = Path(sys.argv[1]).resolve()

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
    command = [FAUNARIUM, "sweep", "study.yaml", "--out", "out"]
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

# Prints a line for each row, in which each cell shows its type.
LISTER = """
return rules { setup = function()
  for _, row in ipairs(world.tables.t) do
    local cells = {}
    for heading, cell in pairs(row) do
      local form = type(cell) == "number" and "%.13g" or "%s"
      table.insert(cells, heading .. "=" .. type(cell) .. ":" .. form:format(cell))
    end
    print(table.concat(cells, "|"))
  end
end }
"""


def run_scenario(folder: Path, scenario: dict[str, object], *flags: str) -> str:
    """All that it prints, with the exit code first."""
    (folder / "scenario.yaml").write_text(json.dumps(scenario))
    done = subprocess.run(
        [FAUNARIUM, "run", ".", "--ticks", "0", "--strict", *flags],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
    )
    return f"{done.returncode}\n{done.stdout}{done.stderr}"


def read_by_us(folder: Path, file: str, **keys: str) -> str:
    (folder / "lister.lua").write_text(LISTER)
    table = {"file": file} | keys
    return run_scenario(folder, {"rules": "lister.lua", "tables": {"t": table}})


def shown(cell: object) -> str:
    if isinstance(cell, bool | np.bool_):
        return f"boolean:{str(cell).lower()}"
    if isinstance(cell, datetime.date):
        return f"string:{cell.isoformat().removesuffix('T00:00:00')}"
    return f"string:{cell}" if isinstance(cell, str) else f"number:{float(cell):.13g}"


def assert_reads(folder: Path, file: str, table: pd.DataFrame, **keys: str) -> None:
    expected = [
        "|".join(f"{h}={shown(c)}" for h, c in sorted(row.items()) if not pd.isna(c))
        for row in table.to_dict("records")
    ]
    output = read_by_us(folder, file, **keys)
    found = [line for line in output.splitlines() if "=number:" in line]
    assert output.startswith("0") and found == expected, (
        file,
        output[:999],
        expected[:3],
    )


def survey(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(17)
    words = ["oak", "Bodø", 'say "hi", twice', "a;b", "#7", "two words"]
    table = pd.DataFrame(
        {
            "n": rng.integers(-(2**40), 2**40, rows),
            "mass": rng.normal(0, 1e3, rows).round(5),
            "tiny": rng.integers(1, 999, rows) / 1e12,
            "word": rng.choice(words, rows),
            "tame": rng.random(rows) < 0.5,
            "day": pd.date_range("1999-12-01", periods=rows),
            "fix": pd.date_range("2020-02-28", periods=rows, freq="4321s"),
        }
    )
    for column in ("mass", "word", "day"):
        table.loc[rng.random(rows) < 0.1, column] = None
    return table


def check_what_pandas_writes(folder: Path) -> None:
    table = survey(300)
    table.to_csv(folder / "plain.csv", index=False)
    table.to_csv(folder / "tabs.tsv", index=False, sep="\t", na_rep="NA", quoting=2)
    german = {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y %H:%M:%S"}
    table.to_csv(folder / "german.csv", index=False, encoding="cp1252", **german)
    table.to_csv(folder / "us.csv", index=False, date_format="%m/%d/%Y %I:%M:%S %p")
    table.to_excel(folder / "plain.xlsx", index=False)
    table.to_excel(folder / "inset.xlsx", index=False, startrow=3, startcol=2)
    table.to_parquet(folder / "plain.parquet")
    table.to_parquet(folder / "groups.parquet", row_group_size=70, compression=None)
    table.to_parquet(folder / "zstd.parquet", compression="zstd")
    table.to_parquet(folder / "gzip.parquet", compression="gzip")
    table.to_parquet(folder / "old.parquet", use_deprecated_int96_timestamps=True)
    typed = table.astype({"word": "category", "n": "Int64", "fix": "datetime64[ns]"})
    typed["day"] = table["day"].dt.date
    typed["mass"] = [None if pd.isna(m) else Decimal(f"{m:.5f}") for m in table["mass"]]
    typed.to_parquet(folder / "typed.parquet", data_page_version="2.0")
    for file in sorted(folder.iterdir()):
        assert_reads(folder, file.name, table)

    # GDAL writes an OpenDocument spreadsheet, with its truths as numbers.
    subprocess.run(["ogr2ogr", "plain.ods", "plain.xlsx"], cwd=folder, check=True)
    assert_reads(folder, "plain.ods", table.astype({"tame": int}))


def check_workbooks(folder: Path) -> None:
    book = openpyxl.Workbook()
    book.active.append(["Notes on the survey"])
    sheet = book.create_sheet("counts")
    day = datetime.date(2020, 4, 3)
    for row in (
        ["Deer counts"],
        [],
        ["day", "deer"],
        [day, 5],
        [],
        [day, "#N/A"],
        [day, 7],
    ):
        sheet.append(row)
    sheet.merge_cells("A1:B1")
    sheet["C3"], sheet["C4"], sheet["C6"], sheet["C7"] = "fawns\nseen", 1, 2, 3
    book.save(folder / "book.xlsx")
    counts = pd.DataFrame(
        {"day": [day] * 3, "deer": [5, None, 7], "fawns seen": [1, 2, 3]}
    )
    assert_reads(folder, "book.xlsx", counts, sheet="counts")
    assert "and not `counts`" in read_by_us(folder, "book.xlsx")
    assert "did you mean `counts`" in read_by_us(folder, "book.xlsx", sheet="count")

    sheet["B7"] = "many"
    book.save(folder / "book.xlsx")
    refusal = read_by_us(folder, "book.xlsx", sheet="counts")
    assert "book.xlsx:7" in refusal and "`many` under `deer`" in refusal, refusal

    links = pd.DataFrame({"from": [1, 3], "to": [3, 2], "weight": [0.5, 7]})
    links.to_excel(folder / "links.xlsx", index=False)
    (folder / "node.lua").write_text("return species {}")
    networks = {"net": {"file": "links.xlsx"}}
    run_scenario(
        folder, {"species": {"node": {}}, "networks": networks}, "--links", "links.csv"
    )
    assert pd.read_csv(folder / "links.csv")[links.columns].equals(links)


for check in (check_what_pandas_writes, check_workbooks):
    with tempfile.TemporaryDirectory() as name:
        check(Path(name))
print("What pandas and openpyxl write is read to the same values.")
