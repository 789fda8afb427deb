"""Times rggbench's readers and writers beside their peers, and prints a Markdown table.

rggbench's time is the life of its process; a peer's leaves out start-up and imports. `generate` also samples
the graph, which its peer is given. The sides take turns, and a ratio is that of their medians.

    python speed.py bin/rggbench inputs --rows '^read/' --edges 1e6
"""

import argparse
import re
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import inputs
import numpy as np
import peers
from command import rggbench


def race(o: argparse.Namespace, row: str, args: list[object], peer: str, rival: Callable[[], Any]) -> tuple[Any, Any]:
    """Print a line of the table, and return what each side found."""
    runs, seconds = [], []
    for _ in range(o.repeats):
        runs.append(rggbench(o.binary, *args))
        start = time.perf_counter()
        found = rival()
        seconds.append(time.perf_counter() - start)
    ours, theirs = statistics.median(run["wall"] for run in runs), statistics.median(seconds)
    peak = max(run["peak_bytes"] for run in runs)
    line(row, f"{ours:.3f}", f"{peak / 1e6:.0f}", peer, f"{theirs:.3f}", f"{theirs / ours:.1f}")
    return runs[0], found


def line(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def read(name: str, peer: str, o: argparse.Namespace, row: str) -> None:
    path = inputs.make(o.folder, name, o.edges)
    ours, found = race(o, row, ["degrees", path], peer, partial(peers.READERS[name][peer], path))
    # Some peers keep loops and repeats, of which there are a few hundred.
    if abs(found - ours["edges"]) > 500:
        raise SystemExit(f"{row}: {found} edges against rggbench's {ours['edges']}")


def generate(o: argparse.Namespace, extension: str) -> list[object]:
    """Return the arguments that write the default model with about o.edges edges."""
    return ["generate", "--n", int((6.4 * o.edges) ** 0.5), "--overwrite", "--out", o.folder / f"written{extension}"]


def write(extension: str, o: argparse.Namespace, row: str) -> None:
    rggbench(o.binary, *generate(o, ".npy"))
    peer, prepare, _ = peers.WRITERS[extension]
    graph = prepare(np.load(o.folder / "written.npy"))
    race(o, row, generate(o, extension), peer, partial(peers.write, extension, graph, o.folder / "written.peer"))


def read_rgg(o: argparse.Namespace, row: str) -> None:
    for extension in (".npy", ".rgg"):
        rggbench(o.binary, *generate(o, extension))
    packed = o.folder / "written.bits.npy"
    np.save(packed, np.packbits(np.load(o.folder / "written.npy"), axis=1))
    race(o, row, ["degrees", o.folder / "written.rgg"], "load", lambda: np.bitwise_count(np.load(packed)).sum(1))


def top(name: str, o: argparse.Namespace, row: str) -> None:
    path, peer = inputs.make(o.folder, name, o.edges), "pandas (pyarrow), eigsh"
    ours, found = race(o, row, ["spectrum", path, "--top", 10], peer, partial(peers.top_eigenvalues, path, 10))
    if not np.allclose(ours["n"] * np.array(ours["eigenvalues"][:10]), found, rtol=1e-4):
        raise SystemExit(f"{row}: the eigenvalues differ")


def growth(name: str, o: argparse.Namespace, row: str) -> None:
    """Compare the time and memory of reading with those for a tenth of the input."""
    paths = [inputs.make(o.folder, name, edges) for edges in (o.edges // 10, o.edges)]
    runs = [[rggbench(o.binary, "degrees", path) for _ in range(o.repeats)] for path in paths]
    small, large = (statistics.median(run["wall"] for run in side) for side in runs)
    least, most = (max(run["peak_bytes"] for run in side) / 1e6 for side in runs)
    tenth = f"rggbench on a tenth, in {least:.0f} MB"
    line(row, f"{large:.3f}", f"{most:.0f}", tenth, f"{small:.3f}", f"1/{large / small:.1f}")


def rows() -> Iterator[tuple[str, Callable[[argparse.Namespace, str], None]]]:
    for name, readers in peers.READERS.items():
        for peer in readers:
            yield f"read/{name}/{peer}", partial(read, name, peer)
    yield "read/dense.rgg", read_rgg
    for extension in peers.WRITERS:
        yield f"write/{extension}", partial(write, extension)
    for name in ("integers.txt", "labels.csv", "real.mtx", "sparse.graph", "matrix.csv"):
        yield f"growth/{name}", partial(growth, name)
    for name in ("skewed.txt", "integers.txt"):
        yield f"top10/{name}", partial(top, name)


def main() -> None:
    p = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    p.add_argument("binary", type=Path)
    p.add_argument("folder", type=Path, help="where the inputs are kept between runs: about 2.5 GB at 1e7 edges")
    p.add_argument("--rows", default="", help="a regular expression for the rows to run")
    p.add_argument("--edges", type=lambda text: int(float(text)), default=10**7)
    p.add_argument("--repeats", type=int, default=5)
    o = p.parse_args()
    o.folder.mkdir(parents=True, exist_ok=True)
    line("Work", "rggbench, s", "MB", "Peer", "Peer, s", "Ratio")
    line(*["---"] * 6)
    for name, run in rows():
        if re.search(o.rows, name):
            run(o, "/".join(name.split("/")[:2]))


if __name__ == "__main__":
    main()
