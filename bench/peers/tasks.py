"""NumPy, SciPy and pandas doing the work of the subcommands that peer.py does not cover.

It prints one JSON object; times exclude start-up and imports.

    python tasks.py spectrum --n 4000 --solver dsyevr --top 5
    python tasks.py estimate --file edges.txt
"""

import argparse
import gzip
import json
import multiprocessing
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import peer
import scipy.io
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg
from peer import Array

Figures = dict[str, float]


def sample(o: argparse.Namespace, store: type, seed: int) -> tuple[Array, Array, int]:
    """Return the points, the upper triangle of the adjacency matrix and the number of edges."""
    x = peer.sample_points(o.n, o.d, o.nu, np.random.default_rng(seed))
    a, degrees = peer.sample_graph(x, o.link, o.param, seed, store)
    return x, a, int(degrees.sum()) // 2


def read(path: Path) -> tuple[Any, int]:
    """Return a file's simple undirected graph, dense or in compressed rows, and its number of edges."""
    if path.suffix == ".npy":
        a = np.load(path)
        return a, int(np.count_nonzero(a)) // 2
    if path.suffix == ".mtx":
        entries = scipy.io.mmread(path, spmatrix=False)
        i, j, n = entries.row, entries.col, entries.shape[0]
    elif path.suffix == ".graph":
        rows = [np.fromstring(line, np.int32, sep=" ") for line in path.read_text().splitlines() if line[:1] != "%"]
        n = rows[0][0]
        i, j = np.repeat(np.arange(n), [len(row) for row in rows[1 : n + 1]]), np.concatenate(rows[1:]) - 1
    else:
        table = pd.read_csv(path) if path.suffix == ".csv" else pd.read_csv(path, sep=r"\s+", comment="#", header=None)
        ends, labels = pd.factorize(table.iloc[:, :2].dropna().to_numpy().ravel("F"))
        (i, j), n = ends.reshape(2, -1), len(labels)
    a = scipy.sparse.csr_array((i != j, (i, j)), (n, n))
    a = a + a.T
    return a, a.nnz // 2


def operator(a: Any) -> Any:
    a = a.astype(np.float32, copy=False)
    return a if scipy.sparse.issparse(a) else peer.operator(a)


def degrees(o: argparse.Namespace) -> Figures:
    a, edges = read(o.file)
    return {"edges": edges, "max_degree": int(a.sum(1, dtype=np.int32).max())}


def estimate(o: argparse.Namespace) -> Figures:
    a, edges = read(o.file)
    w, v = scipy.sparse.linalg.eigsh(operator(a), o.d + 2, tol=1e-5)
    return {"edges": edges, "largest_norm": np.linalg.norm(peer.positions(w, v, o.d, o.nu), axis=1).max()}


def spectrum(o: argparse.Namespace) -> Figures:
    """Find the top and bottom eigenpairs or, if neither is asked for, all eigenvalues."""
    dense = o.solver == "dsyevr"
    a, edges = read(o.file) if o.file else sample(o, np.float64 if dense else np.float32, o.seed)[1:]
    n = a.shape[0]
    if dense:
        wanted = {"subset_by_index": [n - o.top, n - 1]} if o.top else {"eigvals_only": True}
        found = scipy.linalg.eigh(a.T, lower=True, driver="evr", overwrite_a=True, check_finite=False, **wanted)
        w = found[0] if o.top else found
    else:
        op, ends = operator(a), [(o.top, "LA"), (o.bottom, "SA")]
        w = np.concatenate([scipy.sparse.linalg.eigsh(op, k, which=end, tol=1e-5)[0] for k, end in ends if k])
    return {"edges": edges, "largest": float(w.max()) / n}


def generate(o: argparse.Namespace) -> Figures:
    """Write the graph and flush it to disk. Text goes through mmwrite, the fastest writer of an edge a line."""
    _, a, edges = sample(o, np.bool_, o.seed)
    with o.out.open("wb") as file:
        if o.out.suffix == ".npy":
            np.save(file, a | a.T)
        elif o.out.suffix == ".rgg":
            np.save(file, np.packbits(a, axis=1))
        else:
            i, j = np.divmod(np.flatnonzero(a), o.n)
            lower = scipy.sparse.coo_array((np.ones(edges, np.uint8), (j, i)), a.shape)
            with gzip.open(file, "wb", 1) if o.out.suffix == ".gz" else nullcontext(file) as stream:
                scipy.io.mmwrite(stream, lower, field="pattern", symmetry="general")
        file.flush()
        os.fsync(file)
    return {"edges": edges}


def score_once(a: Array, y: Array, steepness: float, shift: float) -> Array:
    """Move every node one step of Fisher scoring, for the link expit(steepness * (t - shift))."""
    n, d = y.shape
    scaled, squares = np.ascontiguousarray(steepness * y.T), (y[:, :, None] * y[:, None, :]).reshape(n, -1)

    def step(i: int) -> Array:
        p = y[i : i + peer.ROWS] @ scaled  # becomes expit, through NumPy's vectorised tanh
        p -= steepness * shift
        p *= 0.5
        np.tanh(p, out=p)
        p += 1
        p *= 0.5
        np.fill_diagonal(p[:, i:], 0)
        gradient = steepness * ((a[i : i + peer.ROWS] - p) @ y)
        p -= p * p
        information = steepness**2 * (p @ squares).reshape(-1, d, d) + (d + 2) * np.eye(d, dtype=np.float32)
        return np.linalg.solve(information, gradient[:, :, None])[:, :, 0]

    with peer.BLAS.limit(limits=1), ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        y = y + 0.6 * np.concatenate(list(pool.map(step, range(0, n, peer.ROWS))))
    return y / np.maximum(1, np.linalg.norm(y, axis=1))[:, None]


def mle(o: argparse.Namespace) -> Figures:
    """Maximum likelihood from the published estimate, for a logistic link or a smoothed threshold."""
    x, a, edges = sample(o, np.float32, o.seed)
    y = peer.positions(*peer.eigenpairs(a, o.d + 2, "arpack"), o.d, o.nu).astype(np.float32)
    for i in range(0, o.n, 256):
        a[i:, i : i + 256] += a[i : i + 256, i:].T
    schedule = [(-o.param, 0)] * 6 if o.link == "logistic" else [(s, o.param) for s in np.geomspace(30, 1500, 30)]
    for steepness, shift in schedule:
        y = score_once(a, y, float(steepness), shift)
    return {"edges": edges, "gram_error": peer.gram_error(x, y.astype(float))}


def replicate(o: argparse.Namespace, seed: int) -> float:
    x, a, _ = sample(o, np.float32, seed)
    return peer.gram_error(x, peer.positions(*peer.eigenpairs(a, o.d + 2, "arpack"), o.d, o.nu))


def take_core(cores: Any, ready: Any) -> None:
    os.sched_setaffinity(0, [cores.get()])
    ready.wait()


def sweep(o: argparse.Namespace) -> Figures:
    """Run peer.py's functions in a pool of one single-threaded process a core, timed once all have started."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    spawn, usable = multiprocessing.get_context("spawn"), os.sched_getaffinity(0)
    cores, ready = spawn.Queue(), spawn.Barrier(len(usable) + 1)
    for core in usable:
        cores.put(core)
    with spawn.Pool(len(usable), take_core, (cores, ready)) as pool:
        ready.wait()
        start = time.perf_counter()
        errors = pool.starmap(replicate, [(o, seed) for seed in range(o.replicates)])
        return {"gram_error": float(np.mean(errors)), "total_s": time.perf_counter() - start}


def main() -> None:
    tasks = {task.__name__: task for task in (degrees, estimate, spectrum, generate, mle, sweep)}
    p = peer.model_parser(__doc__)
    p.add_argument("task", choices=tasks)
    p.add_argument("--file", type=Path)
    p.add_argument("--out", type=Path)
    p.add_argument("--solver", choices=["arpack", "dsyevr"], default="arpack")
    p.add_argument("--top", type=int, default=0)
    p.add_argument("--bottom", type=int, default=0)
    p.add_argument("--replicates", type=int, default=1)
    o = p.parse_args()

    start = time.perf_counter()
    figures = tasks[o.task](o)
    print(json.dumps({"total_s": time.perf_counter() - start} | figures))


if __name__ == "__main__":
    main()
