"""Checks that NumPy, SciPy, pandas, igraph, NetworkX and NetworKit load what rggbench writes as the same graph,
and that rggbench reads what they write.

The threshold link is a rule on the points, so NumPy gives the true graph without any of rggbench's writers.

    python interchange.py bin/rggbench
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import networkit
import networkx as nx
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
from command import rggbench

N = 601  # over two tiles


def from_pairs(pairs: Any) -> Any:
    i, j = np.array(list(pairs), int).reshape(-1, 2).T
    a = np.zeros((N, N), int)
    np.add.at(a, (i, j), 1)
    return a + a.T


def from_networkx(g: Any) -> Any:
    return from_pairs(g.edges)


def from_igraph(g: Any) -> Any:
    return np.array(g.get_adjacency().data)


def from_table(table: Any) -> Any:
    a = scipy.sparse.coo_array((table.weight, (table.source, table.target)), (N, N)).toarray()
    return a + a.T


def from_metis(path: Path) -> Any:
    g = networkit.graphio.METISGraphReader().read(str(path))
    return from_pairs(g.iterEdges())[: g.numberOfNodes(), : g.numberOfNodes()]


# The calls that docs/formats.md gives.
LOADERS: list[tuple[str, str, Callable[[Path], Any]]] = [
    (".npy", "NumPy", np.load),
    (".npy", "igraph", lambda path: from_igraph(igraph.Graph.Adjacency(np.load(path), mode="undirected"))),
    (".npy", "NetworkX", lambda path: from_networkx(nx.from_numpy_array(np.load(path)))),
    (".mtx", "SciPy", lambda path: scipy.io.mmread(path).toarray()),
    (".mtx.gz", "SciPy", lambda path: scipy.io.mmread(path).toarray()),
    (".mtx", "NetworkX", lambda path: from_networkx(nx.from_scipy_sparse_array(scipy.io.mmread(path)))),
    (".txt", "NumPy", lambda path: from_pairs(np.loadtxt(path, int))),
    (".tsv.gz", "NumPy", lambda path: from_pairs(np.loadtxt(path, int))),
    (".txt", "NetworkX", lambda path: from_networkx(nx.read_edgelist(path, nodetype=int))),
    (".edges.gz", "NetworkX", lambda path: from_networkx(nx.read_edgelist(path, nodetype=int))),
    (".edgelist", "igraph", lambda path: from_igraph(igraph.Graph.Read_Edgelist(str(path), directed=False).simplify())),
    (".csv", "pandas", lambda path: from_table(pd.read_csv(path))),
    (".graph", "NetworKit", from_metis),
]


def frame(a: Any) -> Any:
    names = [f"node {i}" for i in range(N)]
    return pd.DataFrame(a, names, names)


def edge_frame(a: Any) -> Any:
    return nx.to_pandas_edgelist(nx.from_numpy_array(a))


def save_metis(path: Path, a: Any) -> None:
    networkit.graphio.METISGraphWriter().write(networkit.nxadapter.nx2nk(nx.from_numpy_array(a)), str(path))


SAVERS: list[tuple[str, str, Callable[[Path, Any], object]]] = [
    (".npy", "NumPy, bool", lambda path, a: np.save(path, a > 0)),
    (".npy", "NumPy, Fortran order", lambda path, a: np.save(path, np.asfortranarray(a / 3, ">f4"))),
    (".txt.gz", "NumPy, savetxt", np.savetxt),
    (".txt", "NumPy, savetxt of pairs", lambda path, a: np.savetxt(path, np.argwhere(a))),
    (".mtx", "SciPy, array", lambda path, a: scipy.io.mmwrite(path, a)),
    (".mtx", "SciPy, coordinate", lambda path, a: scipy.io.mmwrite(path, scipy.sparse.coo_array(a / 3))),
    (".csv", "pandas, matrix", lambda path, a: pd.DataFrame(a).to_csv(path)),
    (".csv", "pandas, matrix without an index", lambda path, a: pd.DataFrame(a > 0).to_csv(path, index=False)),
    (".csv", "pandas, labelled matrix", lambda path, a: frame(a / 3).to_csv(path, sep=";", decimal=",")),
    (".csv", "pandas, stacked matrix", lambda path, a: frame(a).stack().to_csv(path)),
    (".csv", "pandas, edges", lambda path, a: edge_frame(a).to_csv(path)),
    (".csv", "pandas, pairs", lambda path, a: pd.DataFrame(np.argwhere(a)).to_csv(path)),
    (".txt", "NetworkX", lambda path, a: nx.write_edgelist(nx.from_numpy_array(a), path)),
    (".txt", "NetworkX, weighted", lambda path, a: nx.write_weighted_edgelist(nx.from_numpy_array(a), path)),
    (".txt", "igraph", lambda path, a: igraph.Graph.Adjacency(a, mode="undirected").write_edgelist(str(path))),
    (".graph", "NetworKit", save_metis),
]


def reads_back(binary: Path, path: Path, a: Any) -> bool:
    """Report whether each label has its node's degree. An edge list may leave out isolated nodes."""
    found = rggbench(binary, "degrees", path, "--out", path.parent / "result", "--overwrite")
    nodes = pd.read_csv(path.parent / "result/nodes.csv", dtype={"node": str})
    index = nodes.node.str.removeprefix("node ").astype(float).astype(int) - (path.suffix in (".mtx", ".graph"))
    whole = found["n"] == N or found["input"]["format"] == "edgelist"
    return whole and found["edges"] == a.sum() // 2 and np.array_equal(nodes.degree, a.sum(1)[index])


def check(binary: Path, folder: Path, tau: float) -> int:
    """Print each check, and return how many failed."""
    model = ["generate", "--n", N, "--link", f"threshold:{tau}", "--overwrite"]
    rggbench(binary, *model, "--out", folder / "graph.rgg", "--points", folder / "points.npy")
    points = np.load(folder / "points.npy")
    a = (points @ points.T >= tau).astype(int)
    np.fill_diagonal(a, 0)
    print(f"threshold:{tau}: {a.sum() // 2} edges, {(a.sum(1) == 0).sum()} isolated nodes")

    passed = {}
    for extension, tool, load in LOADERS:
        path = folder / f"graph{extension}"
        rggbench(binary, *model, "--out", path)
        passed[f"{extension} loads in {tool}"] = np.array_equal(load(path), a)
    for extension, tool, save in SAVERS:
        path = folder / f"saved{extension}"
        save(path, a)
        passed[f"{extension} from {tool} is read"] = reads_back(binary, path, a)
    for name, ok in passed.items():
        print("  ok    " if ok else "  FAILED", name)
    return list(passed.values()).count(False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(sum(check(Path(sys.argv[1]), Path(scratch), tau) for tau in (0, 0.6)) > 0)
