"""The usual ways to read and write a graph in Python. A reader returns the edges that it found."""

import gzip
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import igraph
import networkit
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
import scipy.sparse.linalg
from inputs import simple

Reader = Callable[[Path], int]


def numbered(path: Path, engine: str) -> Any:
    """Read a list whose labels are the numbers of the nodes."""
    table = pd.read_csv(path, sep=" ", header=None, dtype=np.int32, engine=engine)
    i, j = table[0].to_numpy(), table[1].to_numpy()
    return simple((i, j), max(i.max(), j.max()) + 1)


def labelled(path: Path, engine: str) -> Any:
    options: dict[str, Any] = {} if path.suffix == ".csv" else {"sep": " ", "header": None}
    table = pd.read_csv(path, engine=engine, **options)
    ends, labels = pd.factorize(pd.concat([table.iloc[:, 0], table.iloc[:, 1]]))
    return simple(ends.astype(np.int32).reshape(2, -1), len(labels))


def with_pandas(read: Callable[[Path, str], Any]) -> dict[str, Reader]:
    def edges(engine: str, path: Path) -> int:
        return read(path, engine).nnz // 2

    return {f"pandas ({engine})": partial(edges, engine) for engine in ("c", "pyarrow")}


def undirected(a: Any) -> int:
    a = a != 0
    return int(np.count_nonzero(a | a.T)) // 2


INTEGERS = with_pandas(numbered) | {
    "igraph": lambda path: igraph.Graph.Read_Edgelist(str(path), directed=False).ecount(),
    "NetworKit": lambda path: networkit.graphio.EdgeListReader(" ", 0).read(str(path)).numberOfEdges(),
}

ARRAYS: dict[str, Reader] = {
    "load, merge directions": lambda path: undirected(np.load(path)),
    "load, sum rows": lambda path: int(np.load(path).sum(1).sum()) // 2,  # less work: it trusts the matrix
}

READERS: dict[str, dict[str, Reader]] = {
    "integers.txt": INTEGERS,
    "integers.txt.gz": with_pandas(numbered),
    "timed.txt": with_pandas(numbered),
    "long-ids.txt": with_pandas(labelled),
    "labels.csv": with_pandas(labelled),
    "quoted.csv": with_pandas(labelled),
    "real.mtx": {"mmread": lambda path: scipy.io.mmread(path).tocsr().nnz // 2},
    "sparse.graph": {"NetworKit": lambda path: networkit.graphio.METISGraphReader().read(str(path)).numberOfEdges()},
    "bool.npy": ARRAYS,
    "float.npy": ARRAYS,
    "matrix.csv": {"loadtxt": lambda path: undirected(np.loadtxt(path, np.uint8, delimiter=","))},
    "savetxt.txt": {"loadtxt": lambda path: undirected(np.loadtxt(path))},
}


def top_eigenvalues(path: Path, count: int) -> Any:
    """Return those of A, descending, to the tolerance that rggbench promises."""
    a = numbered(path, "pyarrow").astype(np.float32)
    return np.sort(scipy.sparse.linalg.eigsh(a, count, which="LA", tol=1e-6, return_eigenvectors=False))[::-1]


def edge_table(lower: Any, file: Any) -> None:
    pd.DataFrame({"source": lower.col, "target": lower.row}).to_csv(file, index=False)


def matrix_market(lower: Any, file: Any) -> None:
    scipy.io.mmwrite(file, lower, field="pattern", symmetry="general")


def gzipped(lower: Any, file: Any) -> None:
    with gzip.open(file, "wb", 1) as packed:
        matrix_market(lower, packed)


def lower_triangle(a: Any) -> Any:
    return scipy.sparse.coo_array(np.tril(a))


# For each extension: the peer, what it makes of the dense matrix before the clock starts, and how it
# writes that. mmwrite is the fastest writer of an edge a line, so it stands in for the other lists.
WRITERS: dict[str, tuple[str, Callable[[Any], Any], Callable[[Any, Any], None]]] = {
    ".txt": ("mmwrite", lower_triangle, matrix_market),
    ".txt.gz": ("mmwrite, gzip -1", lower_triangle, gzipped),
    ".csv": ("to_csv", lower_triangle, edge_table),
    ".mtx": ("mmwrite", lower_triangle, matrix_market),
    ".graph": ("mmwrite", lower_triangle, matrix_market),
    ".npy": ("save", np.asarray, lambda a, file: np.save(file, a)),
    ".rgg": ("packbits, save", np.asarray, lambda a, file: np.save(file, np.packbits(a))),
}


def write(extension: str, graph: Any, path: Path) -> None:
    """Write a graph and, as rggbench does, flush it to disk."""
    with path.open("wb") as file:
        WRITERS[extension][2](graph, file)
        file.flush()
        os.fsync(file)
