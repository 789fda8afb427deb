"""Runs the command for the scripts in this folder."""

import json
import subprocess
import time
from pathlib import Path
from typing import Any


def rggbench(binary: Path, *args: object) -> dict[str, Any]:
    """Return the JSON of one run, with the life of its process as "wall"."""
    start = time.perf_counter()
    done = subprocess.run([binary, *map(str, args), "--json"], capture_output=True, text=True, check=False)
    wall = time.perf_counter() - start
    if done.returncode != 0:
        raise SystemExit(f"rggbench {' '.join(map(str, args))}: {done.stderr}")
    return json.loads(done.stdout) | {"wall": wall}
