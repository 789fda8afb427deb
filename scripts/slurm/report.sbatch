#!/usr/bin/env bash
# The report of a sweep. submit.sh makes it wait for the array, however its
# tasks end, so that it also tells which shards to resubmit:
#
#   sbatch --dependency=afterany:JOB report.sbatch DIR
#
#SBATCH --job-name=rggbench-report
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --time=0:15:00
#SBATCH --requeue
set -euo pipefail

exec "${RGGBENCH:-rggbench}" report -- "${1:?usage: report.sbatch DIR}"
