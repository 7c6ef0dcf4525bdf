PYTHON ?= $(shell command -v python$(shell cat .python-version) || echo python3)
CORES ?= 2
BIN := .venv/bin
READY := .venv/.ready

.PHONY: setup demo test test-slurm test-install bench format

setup: $(READY)

$(READY): requirements.txt requirements-dev.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -r requirements-dev.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

demo: setup
	$(BIN)/snakemake --cores $(CORES) all --config preset=demo
	@echo "See results/demo/claims.md, results/demo/tables/ and results/demo/figures/."

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -q --numprocesses 2 --dist loadgroup

test-slurm: setup
	$(BIN)/pytest -q -rs -m slurm

test-install: setup
	$(BIN)/pytest -q -rs -m install

bench: setup
	$(BIN)/python -m benchmarks $(ONLY) $(if $(YARDSTICK),--yardstick $(YARDSTICK))

format: setup
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .
	$(BIN)/snakefmt workflow
