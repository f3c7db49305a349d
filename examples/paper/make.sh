#!/usr/bin/env bash
# Runs the experiment, makes its figure and its table, and typesets the paper.
#
#   examples/paper/make.sh [FOLDER]      the default is results/example-paper
#
# It needs pdflatex with booktabs. STRSAGA names the binary, if it is not on the PATH.
set -euo pipefail
here=$(dirname "$0")
out=${1:-results/example-paper}
strsaga=${STRSAGA:-strsaga}

"$strsaga" sweep "$here/experiment.toml" --out "$out/sweep" --no-plots
"$strsaga" figure "$out/sweep" --columns 2 --width 3.25in --stretch 1.15 \
    --rename dynasaga=DynaSAGA --legend-note "" --out "$out/figure.pdf"
"$strsaga" table "$out/sweep" --versus sgd --rename dynasaga=DynaSAGA >"$out/table.tex"

cp "$here/paper.tex" "$out"
cd "$out"
for _ in 1 2; do # the second pass fills in the references
    pdflatex -interaction=batchmode -halt-on-error paper.tex
done
echo "The paper is $out/paper.pdf"
