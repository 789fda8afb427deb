#!/usr/bin/env bash
# One shard of a sweep, as a task of a job array. submit.sh runs
#
#   sbatch --array=0-7 sweep.sbatch PLAN DIR 8
#
# Edit the allocation below, or override it on the command line; rggbench takes
# its threads and memory from it. RGGBENCH names the binary if it is not on PATH.
# Memory is the site's default: with --mem here, sbatch would refuse --mem-per-cpu.
#
#SBATCH --job-name=rggbench
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --time=1:00:00
#SBATCH --requeue
#SBATCH --signal=B:USR1@30
#SBATCH --open-mode=append
set -euo pipefail

# The number of shards is an argument: an array that is resubmitted has fewer tasks.
plan=${1:?usage: sweep.sbatch PLAN DIR SHARDS} out=${2:?} shards=${3:?}
shard=${SLURM_ARRAY_TASK_ID:?submit this with --array}
# A run that outlasts the time limit would otherwise be requeued for ever.
max_requeues=${RGGBENCH_REQUEUES:-10}

# Slurm warns only this shell of the time limit, so it passes the signal on.
warned=false
trap 'warned=true; kill -TERM "${task:-}" 2>/dev/null || true' USR1
trap 'kill -TERM "${task:-}" 2>/dev/null || true' TERM
"${RGGBENCH:-rggbench}" sweep --out "$out" --shard "$shard/$shards" -- "$plan" &
task=$!
# A signal ends a wait early; the last one gives the task's own status.
while kill -0 "$task" 2>/dev/null; do wait "$task" || true; done
status=0
wait "$task" || status=$?

if $warned && ((status > 128 && ${SLURM_RESTART_COUNT:-0} < max_requeues)); then
	# Not SLURM_JOB_ID: for one of the tasks, that is the id of the whole array.
	scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"
fi
exit "$status"
