#!/usr/bin/env bash
# Usage: with-openblas.sh [--install] [COMMAND...]
# Runs COMMAND with GOFLAGS and CGO_LDFLAGS set to build on OpenBLAS, or unchanged if there is none.
# --install first gets OpenBLAS if it is missing: from Debian's packages or, without root, from conda-forge.
#
# OPENBLAS_ROOT, if set, is the installation to use: the directory above its lib/.
set -euo pipefail

scripts=$(dirname "$0")
# Outside the checkout, since an installed rggbench goes on loading the library from there.
private=${XDG_DATA_HOME:-$HOME/.local/share}/rggbench/openblas

links() {
	# shellcheck disable=SC2086 # each variable is a list of words
	echo 'char LAPACKE_dsyevr_2stage_work(void), openblas_get_config(void);
		int main(void) { return LAPACKE_dsyevr_2stage_work() + openblas_get_config(); }' |
		${CC:-cc} -x c - -o /dev/null $ldflags "$@" 2>/dev/null
}

# try [ROOT] sets ldflags and tags if a program links with the OpenBLAS in ROOT, or with the system's.
try() {
	ldflags=${CGO_LDFLAGS:-}
	if (($# > 0)); then
		[[ -d $1/lib ]] || return 1
		ldflags+=" -L$1/lib -Wl,-rpath,$1/lib"
	fi
	if links -lopenblas; then
		tags=openblas,bundledlapacke
	elif links -llapacke -lopenblas; then
		tags=openblas
	else
		return 1
	fi
}

find_openblas() {
	if [[ -n ${OPENBLAS_ROOT:-} ]]; then
		try "$OPENBLAS_ROOT" && return
		echo "OPENBLAS_ROOT=$OPENBLAS_ROOT holds no lib/libopenblas that links with LAPACKE" >&2
		exit 1
	fi
	try || try "$private"
}

if [[ ${1:-} == --install ]]; then
	shift
	if ! find_openblas; then
		"$scripts/debian-packages.sh" libopenblas-dev liblapacke-dev || "$scripts/conda-env.sh" "$private" openblas
		find_openblas || {
			echo "OpenBLAS is installed, but ${CC:-cc} cannot link with it" >&2
			exit 1
		}
	fi
elif ! find_openblas; then
	echo "OpenBLAS not found: Gonum will do the dense solves, more slowly. 'make openblas' installs it." >&2
	exec "$@"
fi

GOFLAGS="$(go env GOFLAGS) -tags=$tags"
export GOFLAGS CGO_LDFLAGS=$ldflags
exec "$@"
