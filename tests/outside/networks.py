"""Holds generators, measures, routes and network files to NetworkX.

Takes the command's path.
"""

import csv
import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import networkx as nx
from scipy import stats

COMMAND = Path(sys.argv[1]).resolve()
MEASURES = [
    "mean_degree",
    "max_degree",
    "components",
    "largest_component",
    "clustering",
    "path_length",
    "diameter",
]
NODE = """return species {
  state = { name = "", club = "", closure = 0, near = 0, hops = -1, cost = -1 },
  step = function(me)
    local first = world.agents():min_by("id")
    me.closure, me.near = me:clustering("net"), me:reachable("net", 2):count()
    me.hops = select(2, first:route("net", me)) or -1
    me.cost = select(2, first:route("net", me, "weight")) or -1
  end,
}"""


def run(
    folder: Path, species: str, network: str, seed: int = 1, ticks: int = 0
) -> tuple[nx.Graph, dict[str, float]]:
    """The network as NetworkX reads our GraphML, and our measures of it."""
    metrics = ", ".join(f"{name}: {{ network: net.{name} }}" for name in MEASURES)
    (folder / "node.lua").write_text(NODE)
    (folder / "scenario.yaml").write_text(
        f"species: {{ node: {{ {species} }} }}\n"
        f"networks: {{ net: {{ {network}, "
        f"state: {{ weight: {{ uniform: [0, 1] }} }} }} }}\n"
        f"metrics: {{ {metrics} }}\n"
    )
    arguments = [
        "--seed",
        str(seed),
        "--ticks",
        str(ticks),
        "--json",
        "--links",
        "out.graphml",
    ]
    printed = subprocess.run(
        [COMMAND, "run", ".", *arguments],
        cwd=folder,
        check=True,
        stdout=subprocess.PIPE,
    )
    return nx.read_graphml(folder / "out.graphml"), json.loads(printed.stdout)[
        "metrics"
    ]


def check_measures(folder: Path) -> None:
    for network in [
        "random: { degree: 1.5 }",
        "random: { degree: 8 }",
        "random: { degree: 2 }, directed: true",
        "random: { chance: 0.3 }, directed: true",
        "small_world: { neighbors: 6, rewire: 0.1 }",
        "scale_free: { links: 3 }",
        "star: true",
    ]:
        graph, ours = run(folder, "count: 150", network, ticks=1)
        plain = nx.Graph(graph)
        steps = [
            n
            for _, ends in nx.all_pairs_shortest_path_length(graph)
            for n in ends.values()
            if n > 0
        ]
        theirs = [
            statistics.fmean(degree for _, degree in graph.degree),
            max(degree for _, degree in graph.degree),
            nx.number_connected_components(plain),
            max(map(len, nx.connected_components(plain))),
            nx.average_clustering(plain),
            statistics.fmean(steps),
            max(steps),
        ]
        for name, expected in zip(MEASURES, theirs, strict=True):
            assert math.isclose(ours[name], expected, abs_tol=1e-12), (
                network,
                name,
                ours[name],
                expected,
            )

        hops = nx.single_source_shortest_path_length(graph, "1")
        costs = nx.single_source_dijkstra_path_length(graph, "1")
        for node, fields in graph.nodes(data=True):
            assert math.isclose(
                fields["closure"], nx.clustering(plain, node), abs_tol=1e-12
            ), (network, node)
            assert (
                fields["near"]
                == len(nx.single_source_shortest_path_length(graph, node, 2)) - 1
            ), (network, node)
            assert fields["hops"] == hops.get(node, -1), (network, node)
            assert math.isclose(fields["cost"], costs.get(node, -1)), (network, node)


def check_fixed_generators(folder: Path) -> None:
    for network, expected in [
        ("complete: true", nx.complete_graph(20)),
        ("star: true", nx.star_graph(19)),
        ("ring: { neighbors: 6 }", nx.circulant_graph(20, [1, 2, 3])),
        ("tree: { children: 3 }", nx.full_rary_tree(3, 20)),
        ("lattice: { columns: 5 }", nx.grid_2d_graph(4, 5)),
        ("lattice: { columns: 5, wrap: true }", nx.grid_2d_graph(4, 5, periodic=True)),
    ]:
        assert nx.is_isomorphic(run(folder, "count: 20", network)[0], expected), network


def check_random_generators(folder: Path) -> None:
    """Over 40 seeds each, no statistic may tell our graphs from theirs."""
    size = 120
    generators: dict[str, Callable[[int], nx.Graph]] = {
        "random: { degree: 6 }": lambda seed: nx.gnm_random_graph(size, 360, seed),
        "random: { chance: 0.06 }": lambda seed: nx.gnp_random_graph(size, 0.06, seed),
        "small_world: { neighbors: 6, rewire: 0.2 }": lambda seed: (
            nx.watts_strogatz_graph(size, 6, 0.2, seed)
        ),
        "scale_free: { links: 2 }": lambda seed: nx.barabasi_albert_graph(
            size, 2, seed
        ),
        "regular: { degree: 5 }": lambda seed: nx.random_regular_graph(5, size, seed),
    }
    summaries: list[Callable[[nx.Graph], float]] = [
        nx.number_of_edges,
        nx.average_clustering,
        nx.global_efficiency,
        lambda graph: statistics.pvariance([degree for _, degree in graph.degree]),
    ]
    for network, generate in generators.items():
        ours = [run(folder, f"count: {size}", network, seed)[0] for seed in range(40)]
        theirs = [generate(seed) for seed in range(40)]
        for summary in summaries:
            test = stats.ks_2samp(
                [summary(graph) for graph in ours], [summary(graph) for graph in theirs]
            )
            assert test.pvalue > 0.001, (network, summary, test)


def check_files(folder: Path) -> None:
    club = nx.karate_club_graph()
    weights = {
        frozenset(map(str, ends)): weight for *ends, weight in club.edges(data="weight")
    }
    writers: list[Callable[[nx.Graph, Path], None]] = [
        nx.write_edgelist,
        nx.write_weighted_edgelist,
        nx.write_graphml,
    ]
    for write in writers:
        write(club, folder / "club.txt")
        graph, _ = run(folder, "", "file: club.txt")
        names = dict(graph.nodes(data="name"))
        assert {
            frozenset([names[a], names[b]]): weight
            for a, b, weight in graph.edges(data="weight")
        } == weights
    assert {names[node]: side for node, side in graph.nodes(data="club")} == {
        str(node): side for node, side in club.nodes(data="club")
    }

    subprocess.run(
        [COMMAND, "run", ".", "--ticks", "0", "--links", "out.csv"],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    with (folder / "out.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["network", "from", "to", "weight"]
    assert {
        frozenset([names[row["from"]], names[row["to"]]]): float(row["weight"])
        for row in rows
    } == weights
    assert len(rows) == len(weights)


with tempfile.TemporaryDirectory() as scratch:
    for check in [
        check_measures,
        check_fixed_generators,
        check_random_generators,
        check_files,
    ]:
        check(Path(scratch))
print("Networks agree with NetworkX")
