#!/usr/bin/env bash
# Scores the models of results_frozen and results_heads_given again:
# as ensembles, and with thresholds tuned for the paper's scoring.
#   scripts/rescore_results.sh [runs/results]
set -euo pipefail
runs=${1:-runs/results}

score() {  # the folder's name, the row's name, and the flags of `test`
  [ -e "$runs/rescored/$1/metrics.json" ] ||
    argweave test "${@:3}" --tags "{system: '$2'}" --out "$runs/rescored/$1"
}

for corpus in sciarg_cl sciarg_bio cdcp abstrct echr; do
  seeds=("$runs/frozen/$corpus,frozen_RoBERTa"/seed-?)
  score "$corpus-ensemble" "frozen RoBERTa, ensemble of the seeds" "${seeds[@]/#/--model_dir=}"
  case $corpus in abstrct | echr)
    given=("$runs/heads_given/$corpus,frozen_RoBERTa,heads_given"/seed-?)
    score "$corpus-given" "frozen RoBERTa, heads given, ensemble of the seeds" "${given[@]/#/--model_dir=}"
    for seed in "${seeds[@]}"; do
      score "$corpus-${seed##*/}" "frozen RoBERTa, --retune paper" --model_dir "$seed" --retune paper
    done
  esac
done
