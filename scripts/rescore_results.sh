#!/usr/bin/env bash
# Scores the models of results_frozen, results_heads_given and results_more_seeds again:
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
  score "$corpus-ensemble" "frozen RoBERTa, ensemble of seeds 1-3" "${seeds[@]/#/--model_dir=}"
  case $corpus in abstrct | echr)
    given=("$runs/heads_given/$corpus,frozen_RoBERTa,heads_given"/seed-?)
    score "$corpus-given" "frozen RoBERTa, heads given, ensemble of seeds 1-3" "${given[@]/#/--model_dir=}"
    for seed in "${seeds[@]}"; do
      score "$corpus-${seed##*/}" "frozen RoBERTa, --retune paper" --model_dir "$seed" --retune paper
    done
  esac
done

for range in 4-6 7-9; do
  given=("$runs/more_seeds/abstrct,frozen_RoBERTa,heads_given"/seed-[$range])
  score "abstrct-given-$range" "frozen RoBERTa, heads given, ensemble of seeds $range" "${given[@]/#/--model_dir=}"
done
