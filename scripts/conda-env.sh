#!/usr/bin/env bash
# Usage: conda-env.sh DIR PACKAGE...
# Makes DIR an environment of these conda-forge packages, unless it is one already. Needs no root.
set -euo pipefail

dir=$1
shift
stamp=$dir/rggbench-packages
[[ -f $stamp && $(<"$stamp") == "$*" ]] && exit 0

for client in micromamba mamba conda; do
	if command -v "$client" >/dev/null; then
		echo "installing $* from conda-forge in $dir" >&2
		mkdir -p "$(dirname "$dir")"
		prefix=$(cd "$(dirname "$dir")" && pwd)/$(basename "$dir")
		"$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
		echo "$*" >"$stamp"
		exit 0
	fi
done
echo "cannot install $*: put micromamba, mamba or conda on the PATH" >&2
exit 1
