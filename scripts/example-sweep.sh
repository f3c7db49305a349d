#!/usr/bin/env bash
# A small sweep as a gate: it exits with 1 if a [[check]] fails in any cell.
#
#   scripts/example-sweep.sh [RESULTS_FOLDER]
#
# STRSAGA names the binary, if it is not on the PATH.
set -euo pipefail

exec "${STRSAGA:-strsaga}" sweep "$(dirname "$0")/../configs/sweep.toml" --out "${1:-results/sweep}"
