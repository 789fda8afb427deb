#!/usr/bin/env python3
"""Times whole campaigns through the command line, and prints a Markdown table.

sweep   1,000 runs at n = 1,000, beside peer.py's functions in a process pool
store   resuming, and reporting on, 100,000 finished runs
quick   reproduce --quick
full    reproduce
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

PEER = Path(__file__).resolve().parents[1] / "peers" / "tasks.py"
RUNS, N = 1000, 1000
LINKS = ["threshold:0.1", "logistic:-5"]

Row = tuple[str, float, float | None]  # a job, our seconds, and the peer's


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout


def time_peer(link: str) -> float:
    """The peer's time leaves out its imports and the start of its pool."""
    family, parameter = link.split(":")
    flags = f"--n {N} --link {family} --param {parameter} --replicates {RUNS}".split()
    return float(json.loads(output_of(sys.executable, PEER, "sweep", *flags))["total_s"])


class Campaigns:
    def __init__(self, binary: Path, work: Path, repeats: int) -> None:
        self.binary, self.work, self.repeats = binary, work, repeats

    def time(self, *arguments: str | Path) -> float:
        """The whole process is timed, from its start to its exit."""
        start = time.perf_counter()
        output_of(self.binary, *arguments)
        return time.perf_counter() - start

    def time_afresh(self, *arguments: str | Path) -> float:
        with tempfile.TemporaryDirectory(dir=self.work) as out:
            return self.time(*arguments, "--out", out)

    def median(self, job: Callable[[], float]) -> float:
        return statistics.median(job() for _ in range(self.repeats))

    def sweep(self) -> Iterator[Row]:
        plan = self.work / "sweep.toml"
        for link in LINKS:
            plan.write_text(f'n = {N}\nlink = "{link}"\nreplicates = {RUNS}\n')
            pairs = [(self.time_afresh("sweep", plan), time_peer(link)) for _ in range(self.repeats)]
            ours, theirs = map(statistics.median, zip(*pairs, strict=True))
            yield f"sweep of {RUNS:,} runs at n = {N:,}, {link}", ours, theirs

    def store(self) -> Iterator[Row]:
        """Only 200 runs are made. Copies of their records, under further replicates, are the rest."""
        made, copies = 25, 500
        plan, out = self.work / "store.toml", self.work / "store"
        lists = f"n = [500, 1000, 2000, 4000]\nlink = {LINKS}\n"
        plan.write_text(f"{lists}replicates = {made}\n")
        self.time("sweep", plan, "--out", out)
        (journal,) = (out / "runs").iterdir()
        records = [json.loads(line) for line in journal.read_text().splitlines()[1:]]
        with journal.open("a") as file:
            for copy, record in itertools.product(range(1, copies), records):
                again = record | {"replicate": record["replicate"] + copy * made}
                print(json.dumps(again, separators=(",", ":")), file=file)
        plan.write_text(f"{lists}replicates = {made * copies}\n")
        yield "resume 100,000 finished runs", self.median(lambda: self.time("sweep", plan, "--out", out)), None
        yield "report on 100,000 finished runs", self.median(lambda: self.time("report", out)), None

    def quick(self) -> Iterator[Row]:
        yield "reproduce --quick", self.median(lambda: self.time_afresh("reproduce", "--quick")), None

    def full(self) -> Iterator[Row]:
        yield "reproduce, once", self.time_afresh("reproduce"), None


def main() -> None:
    cases = ["sweep", "store", "quick", "full"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--cases", nargs="+", choices=cases, default=cases)
    parser.add_argument("--repeats", type=int, default=3, help="the table has the median of this many")
    options = parser.parse_args()

    print(f"| Job, on {len(os.sched_getaffinity(0))} cores | rggbench | NumPy/SciPy | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        campaigns = Campaigns(options.binary.resolve(), Path(scratch), options.repeats)
        for case in options.cases:
            for job, ours, theirs in getattr(campaigns, case)():
                versus = f"{theirs:.2f} s | {theirs / ours:.1f}×" if theirs else " | "
                print(f"| {job} | {ours:.2f} s | {versus} |", flush=True)


if __name__ == "__main__":
    main()
