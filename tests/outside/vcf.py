"""scikit-allel reads a run's VCF, and finds in it the statistics that the run reports.

Usage: python vcf.py PATH-OF-FAUNARIUM
"""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import allel
import numpy as np
import pandas as pd

FILES = {
    "scenario.yaml": """
seed: 1
ticks: 12
species:
  vole:
    count: 150
    state: { deme: { choice: [north, south, west], weights: [5, 3, 2] } }
    genes:
      coat: { choice: [dark, "half, pale", pale] }
      repeats: { integer: [5, 12] }
      snps: { chance: 0.4 }
      eye: { chance: 0.5 }
metrics:
  dark: { frequency: vole.coat, allele: dark }
  red: { frequency: vole.eye, allele: true }
  observed: { heterozygosity: vole.repeats }
  expected: { expected_heterozygosity: vole.repeats }
  inbreeding: { inbreeding: vole.coat }
  fst_repeats: { fst: vole.repeats, between: deme }
  fst_snps: { fst: vole.snps, between: deme }
  fst_females: { fst: vole, between: deme, where: sex == female }
""",
    "vole.lua": """
return species {
  sexes = true,
  state = { deme = "north" },
  genes = {
    coat = gene("pale", { choices = { "dark", "half, pale", "pale" }, chromosome = 2 }),
    repeats = gene(8, { whole = true, step = 1, rate = 0.02, loci = 6 }),
    snps = gene(0, { choices = { 0, 1 }, chromosome = { 10, 2 }, loci = 40 }),
    eye = gene(false, { chromosome = "X", position = 12.5 }),
  },
  step = function(me)
    local adults = world.agents():where("deme", "==", me.deme)
    adults = adults:where("generation", "==", me.generation)
    local mother = adults:where("sex", "==", "female"):random()
    local father = adults:where("sex", "==", "male"):random()
    mother:reproduce { mate = father, deme = me.deme }
  end,
  interact = function(me) me:die() end,
}
""",
}


def fst(genotypes: allel.GenotypeArray, demes: pd.Series) -> float:
    groups = [np.flatnonzero(demes == deme) for deme in demes.unique()]
    a, b, c = allel.weir_cockerham_fst(genotypes, groups)
    return float(a.sum() / (a + b + c).sum())


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    for file, text in FILES.items():
        (folder / file).write_text(text, encoding="utf-8")
    outputs = ["--vcf", "out.vcf", "--agents", "agents.csv", "--metrics", "metrics.csv"]
    command = [Path(sys.argv[1]).resolve(), "run", ".", "--strict", *outputs]
    subprocess.run(command, cwd=folder, check=True)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        calls = allel.read_vcf(str(folder / "out.vcf"), fields="*", alt_number=20)
    agents = pd.read_csv(folder / "agents.csv")
    reported = pd.read_csv(folder / "metrics.csv").iloc[-1]

assert list(calls["samples"]) == [f"vole_{number}" for number in agents["id"]]
contigs = list(dict.fromkeys(calls["variants/CHROM"]))
assert contigs[:4] == ["2", "10", "X", "unlinked.repeats.1"]
everything = allel.GenotypeArray(calls["calldata/GT"])
genes = np.array([name.split(".")[0] for name in calls["variants/ID"]])
coat, repeats, snps, eye = (
    everything[genes == gene] for gene in ("coat", "repeats", "snps", "eye")
)
assert list(calls["variants/POS"][genes == "eye"]) == [12_500_001]
assert np.allclose(snps.to_n_alt().mean(axis=0) / 2, agents["snps"])
females = (agents["sex"] == "female").to_numpy()
assert list(eye.is_called()[0]) == list(females), "a male has one X"

dark = list(calls["variants/VALUES"][genes == "coat"][0]).index("dark")
frequencies = repeats.count_alleles().to_frequencies()
# scikit-allel's own function gives NaN where rounding leaves their sum just under 1.
expected = 1 - (frequencies**2).sum(axis=1)
found = {
    "dark": coat.count_alleles().to_frequencies()[0, dark],
    "red": eye.count_alleles().to_frequencies()[0, 1],
    "observed": allel.heterozygosity_observed(repeats).mean(),
    "expected": expected.mean(),
    "inbreeding": allel.inbreeding_coefficient(coat)[0],
    "fst_repeats": fst(repeats, agents["deme"]),
    "fst_snps": fst(snps, agents["deme"]),
    "fst_females": fst(everything[:, females], agents["deme"][females]),
}
for metric, value in found.items():
    assert abs(value - reported[metric]) < 1e-12, (metric, value, reported[metric])
print("scikit-allel reads the VCF, and agrees on", ", ".join(found))
