"""Each distribution fits SciPy's, from Lua and from YAML, at any parameters.

Usage: python distributions.py PATH-OF-FAUNARIUM
"""

import math
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

DRAWS = 30_000
# That a sound generator fails any of the tests, for a new seed.
RISK = 0.01

Parameters = tuple[float, ...]
Numbers = NDArray[np.float64]

# For each: SciPy's own, and the parameters to try, the ordinary ones first.
FAMILIES: dict[str, tuple[Callable[..., Any], list[Parameters]]] = {
    "uniform": (
        lambda low, high: stats.uniform(low, high - low),
        [(2, 5), (-1e100, 1e100), (0, 1e-300)],
    ),
    "integer": (
        lambda low, high: stats.randint(low, high + 1),
        [(1, 6), (-1, 0), (-4e14, 4e14)],
    ),
    "normal": (stats.norm, [(10, 2), (0, 1e-200), (-1e99, 1e98)]),
    "exponential": (lambda mean: stats.expon(scale=mean), [(3,), (1e-200,), (1e99,)]),
    "poisson": (
        stats.poisson,
        [(3,), (29.9,), (30,), (47.5,), (1e3,), (1e-3,), (1e6,), (1e15,)],
    ),
    "binomial": (
        lambda n, p: stats.binom(int(n), p),
        [(10, 0.3), (60, 0.5), (200, 0.8), (1e12, 2e-12), (1e6, 0.999999), (1e12, 0.3)],
    ),
    "geometric": (stats.geom, [(0.2,), (0.999,), (1e-12,)]),
    "negative_binomial": (
        stats.nbinom,
        [(5, 0.4), (0.16, 0.05), (1e-3, 1e-4), (1e9, 0.5), (1e6, 0.999999), (2, 1e-9)],
    ),
    "gamma": (
        lambda shape, scale=1: stats.gamma(shape, scale=scale),
        [(2.5, 3), (1, 1), (0.5,), (0.02, 1e50), (1e6, 1e-6), (1e15, 1)],
    ),
    "beta": (
        stats.beta,
        [(2, 5), (1, 1), (0.5, 0.5), (0.02, 3), (1e8, 1e8), (0.1, 1e12), (1e9, 2)],
    ),
    "lognormal": (
        lambda mu, sigma: stats.lognorm(sigma, scale=math.exp(mu)),
        [(1, 0.5), (0, 1e-9), (-100, 50)],
    ),
    "weibull": (
        lambda shape, scale=1: stats.weibull_min(shape, scale=scale),
        [(1.5, 10), (0.7,), (0.03, 1), (1e6, 1e50)],
    ),
    "triangular": (
        lambda left, mode, right: stats.triang(
            (mode - left) / (right - left), left, right - left
        ),
        [(1, 2, 6), (0, 0, 1), (0, 1, 1), (-1e100, 0, 1e99), (0, 1e-250, 3e-250)],
    ),
    "von_mises": (
        lambda _, kappa: stats.vonmises(max(kappa, 1e-300)),
        [(0, 2), (3, 0.5), (-20, 30), (0, 0), (1, 1e-9), (0, 1e6), (0, 1e18)],
    ),
    "wrapped_cauchy": (
        lambda _, rho: stats.wrapcauchy(rho),
        [(0, 0.6), (3, 0.9), (0, 1e-9), (0, 0.999999)],
    ),
}


def draw(command: Path, name: str, cases: list[Parameters], seed: int) -> pd.DataFrame:
    """A column `luaN` and a column `yamlN` of draws for each case."""
    listed = [", ".join(repr(float(number)) for number in case) for case in cases]
    fields = "".join(f"lua{n} = 0, yaml{n} = 0, " for n in range(len(cases)))
    calls = [f"me.lua{n} = world.random_{name}({s})" for n, s in enumerate(listed)]
    values = [f"[{text}]" if "," in text else text for text in listed]
    starts = ", ".join(f"yaml{n}: {{ {name}: {v} }}" for n, v in enumerate(values))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "dot.lua").write_text(
            f"return species {{ state = {{ {fields} }},"
            f" init = function(me) {' '.join(calls)} end }}"
        )
        Path(folder, "scenario.yaml").write_text(
            f"species: {{ dot: {{ count: {DRAWS}, state: {{ {starts} }} }} }}"
        )
        options = ["--ticks", "0", "--seed", str(seed), "--agents", "agents.parquet"]
        run = [str(command), "run", "scenario.yaml", "--strict", *options]
        subprocess.run(run, cwd=folder, check=True, capture_output=True)
        return pd.read_parquet(Path(folder, "agents.parquet"))


def shares(name: str, case: Parameters, draws: Numbers, spread: Numbers) -> Numbers:
    """Where each draw lies in SciPy's distribution: uniform, if it is drawn from it."""
    reference = FAMILIES[name][0](*case)
    if name in ("von_mises", "wrapped_cauchy"):
        assert np.abs(draws).max() <= math.pi
        turns = draws - case[0]
        turns -= math.tau * np.round(turns / math.tau)
        draws = turns if name == "von_mises" else turns % math.tau
    upper: Numbers = reference.cdf(draws)
    if not isinstance(reference.dist, stats.rv_discrete):
        return upper
    # A count takes up a stretch of the distribution, so it is spread over that.
    assert (draws == np.round(draws)).all()
    lower: Numbers = reference.cdf(draws - 1)
    return lower + spread * (upper - lower)


def p_values(uniform: Numbers) -> list[float]:
    """Kolmogorov and Smirnov's test, and a chi-squared test that looks at the tails."""
    tails = np.array([0, 0.0005, 0.002, 0.01, 0.03])
    edges = np.concatenate([tails, np.linspace(0.05, 0.95, 19), 1 - tails[::-1]])
    counts = np.histogram(np.clip(uniform, 0, 1), edges)[0]
    return [
        stats.kstest(uniform, "uniform").pvalue,
        stats.chisquare(counts, np.diff(edges) * len(uniform)).pvalue,
    ]


def main() -> None:
    command = Path(sys.argv[1]).resolve()
    spread = np.random.default_rng(1).random(DRAWS)
    results = []
    for seed, (name, (_, cases)) in enumerate(FAMILIES.items()):
        table = draw(command, name, cases, seed)
        for number, case in enumerate(cases):
            for language in ("lua", "yaml"):
                draws = table[f"{language}{number}"].to_numpy(dtype=float)
                subject = f"{name}{case} from {language}"
                uniform = shares(name, case, draws, spread)
                results += [(p, subject) for p in p_values(uniform)]

    failures = [result for result in results if not result[0] > RISK / len(results)]
    assert not failures, failures

    # The tests can tell: a mean that is 2% off does not pass.
    wrong = draw(command, "poisson", [(30.6,)], 1)["lua0"].to_numpy(dtype=float)
    assert max(p_values(shares("poisson", (30,), wrong, spread))) < 1e-9

    least, subject = min(results)
    print(f"{len(results)} tests of fit pass. The least p is {least:.2g}: {subject}.")


main()
