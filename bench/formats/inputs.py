"""The files that speed.py reads. Each is a function of its name and its number of edges."""

import gzip
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import scipy.io
import scipy.sparse

EDGES_A_NODE = 10


@cache
def ends(edges: int, skewed: bool = False) -> Any:
    """Return random pairs in no order. Skewed, the degrees have a power-law tail of exponent 2.5."""
    random, n = np.random.default_rng(1), edges // EDGES_A_NODE
    draws = random.random((2, edges)) ** (3 if skewed else 1)
    return random.permutation(n).astype(np.int32)[(n * draws).astype(np.int32)]


def simple(pairs: Any, n: int) -> Any:
    """Return the adjacency matrix of the simple undirected graph with these entries."""
    i, j = pairs
    a = scipy.sparse.csr_array((i != j, (i, j)), (n, n))
    return a + a.T


def table(path: Path, columns: list[Any], separator: str = " ", header: str = "", quotes: str = "none") -> None:
    with path.open("wb") as file:
        file.write(header.encode())
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter=separator, quoting_style=quotes)
        pyarrow.csv.write_csv(pa.table(columns, [str(k) for k in range(len(columns))]), file, options)


def named(edges: int, prefix: str) -> list[Any]:
    return [pc.binary_join_element_wise(prefix, pa.array(end).cast(pa.string()), "") for end in ends(edges)]


def gzipped(path: Path, edges: int) -> None:
    with make(path.parent, "integers.txt", edges).open("rb") as plain, gzip.open(path, "wb", 1) as packed:
        shutil.copyfileobj(plain, packed)


def timed(path: Path, edges: int) -> None:
    table(path, [*ends(edges), 1 + np.arange(edges) % 5, 1_700_000_000 + np.arange(edges)])


def matrix_market(path: Path, edges: int) -> None:
    lower = scipy.sparse.tril(simple(ends(edges), edges // EDGES_A_NODE)).astype(float)
    lower.data = np.random.default_rng(2).random(lower.nnz)
    scipy.io.mmwrite(path, lower, symmetry="symmetric")


def metis(path: Path, edges: int) -> None:
    a = simple(ends(edges), edges // EDGES_A_NODE)
    rows = pc.binary_join(pa.ListArray.from_arrays(a.indptr, pa.array(a.indices + 1).cast(pa.string())), " ")
    table(path, [rows], ",", f"{a.shape[0]} {a.nnz // 2}\n")


def dense(edges: int) -> Any:
    """Return a symmetric matrix in which two pairs in five are edges."""
    n = int((5 * edges) ** 0.5)
    upper = np.triu(np.random.default_rng(3).random((n, n), np.float32) < 0.4, 1)
    return upper | upper.T


MAKERS: dict[str, Callable[[Path, int], None]] = {
    "integers.txt": lambda path, edges: table(path, list(ends(edges))),
    "skewed.txt": lambda path, edges: table(path, list(ends(edges, True))),
    "integers.txt.gz": gzipped,
    "timed.txt": timed,
    "long-ids.txt": lambda path, edges: table(path, list(10**17 + 7919 * ends(edges).astype(np.int64))),
    "labels.csv": lambda path, edges: table(path, named(edges, "user"), ",", "source,target\n"),
    "quoted.csv": lambda path, edges: table(path, named(edges, "Doe, "), ",", "source,target\n", "needed"),
    "real.mtx": matrix_market,
    "sparse.graph": metis,
    "bool.npy": lambda path, edges: np.save(path, dense(edges)),
    "float.npy": lambda path, edges: np.save(path, dense(edges).astype(float)),
    "matrix.csv": lambda path, edges: table(path, list(dense(edges).astype(np.uint8)), ","),
    "savetxt.txt": lambda path, edges: np.savetxt(path, dense(edges // 10)),
}


def make(folder: Path, name: str, edges: int) -> Path:
    """Return the path of an input, which is written unless an earlier run has."""
    path = folder / f"{edges:.0e}-{name}".replace("+", "")
    if not path.exists():
        unfinished = path.with_name("part-" + path.name)
        MAKERS[name](unfinished, edges)
        unfinished.rename(path)
    return path
