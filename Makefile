# To use your own PyTorch build, install it into .venv first, or pass TORCH='torch --index-url ...'.
PYTHON ?= python3
TORCH ?= torch==2.13.0
BIN = .venv/bin
# --no-compile below: most of the install would go on byte-compiling modules that are never imported.

# What is imported is compiled on first use, and many tests start Python anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint results

run: .venv/installed
	$(BIN)/python -m lightning_modules.run fit

test: .venv/installed-dev
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The main tables of docs/results.md. It resumes, and takes some hours on a CPU.
RESULTS ?= rules frozen heads_given more_seeds no_cues joint_sciarg top_layer minilm fine_tuned
results: .venv/installed
	for name in $(RESULTS); do \
	  $(BIN)/argweave sweep --config results_$$name --out runs/results/$$name || exit; \
	done
	PATH="$(BIN):$$PATH" scripts/rescore_results.sh runs/results
	$(BIN)/python scripts/results_page.py runs/results

.venv/installed: setup.cfg constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip show -q torch 2>/dev/null || $(BIN)/pip install --no-compile $(TORCH)
	$(BIN)/pip install -q --no-compile -c constraints.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q --no-compile -c constraints.txt -e '.[baselines,int8,dev]'
# Apart from the rest, because it needs an older protobuf than tensorboard does.
	$(BIN)/pip install -q --no-compile --upgrade --no-warn-conflicts -c constraints.txt --target .venv/arguebuf arguebuf
	touch $@
