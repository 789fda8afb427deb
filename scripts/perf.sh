#!/usr/bin/env bash
# Usage: perf.sh COMMAND...
# Lists the functions in which COMMAND spends its time, on every thread. Unlike pprof, it names OpenBLAS's own.
#
#   perf.sh rggbench run --n 4000 --solver dsyevr
#
# The samples stay in PERF_DATA (perf.data) for `perf report` and `perf annotate`.
set -euo pipefail

data=${PERF_DATA:-perf.data}
if (($# == 0)); then
	echo "usage: $0 COMMAND..." >&2
	exit 2
fi
if ! command -v perf >/dev/null; then
	echo "perf is not on the PATH: Debian has it in linux-perf" >&2
	exit 1
fi
# cpu-clock needs no hardware counters, which virtual machines often lack.
perf record --event cpu-clock --output "$data" -- "$@" >&2
perf report --input "$data" --stdio --quiet --sort dso,symbol --percent-limit 0.5
