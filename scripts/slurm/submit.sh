#!/usr/bin/env bash
# Usage: submit.sh PLAN DIR SHARDS [SBATCH OPTION...]
# Submits a sweep as a job array, and its report to follow. Logs go to DIR/logs.
# The options go to both jobs, so that --account and --partition do; add
# --array=1,3-5 to resubmit some shards. It prints the ids of the two jobs.
set -euo pipefail

if (($# < 3)) || [[ ! $3 =~ ^[1-9][0-9]*$ ]]; then
	echo "usage: $0 PLAN DIR SHARDS [SBATCH OPTION...]" >&2
	exit 2
fi
plan=$1 out=$2 shards=$3
shift 3
templates=$(dirname "$0")

array=0-$((shards - 1)) options=()
while (($# > 0)); do
	case $1 in
	--array=*) array=${1#*=} ;;
	-a | --array) array=${2:?$1 needs a list of shards} && shift ;;
	-a*) array=${1#-a} ;;
	*) options+=("$1") ;;
	esac
	shift
done

# A bad plan is refused here, and not after hours in the queue.
if ! message=$("${RGGBENCH:-rggbench}" sweep --dry-run --out "$out" --shard "0/$shards" -- "$plan" 2>&1); then
	echo "$message" >&2
	exit 2
fi

mkdir -p -- "$out/logs"
logs=${out//%/%%}/logs # sbatch expands %
sweep=$(sbatch --parsable --output="$logs/sweep-%A_%a.log" "${options[@]}" --array="$array" \
	"$templates/sweep.sbatch" "$plan" "$out" "$shards")
sweep=${sweep%%;*} # a cluster's name may follow
echo "sweep $sweep"
report=$(sbatch --parsable --output="$logs/report-%j.log" "${options[@]}" --dependency="afterany:$sweep" \
	"$templates/report.sbatch" "$out")
echo "report ${report%%;*}"
