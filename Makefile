PYTHON ?= python3
BIN := .venv/bin
QUICKSTART_RUN ?= runs/quickstart

.PHONY: quickstart test lint install

# --resume: a second call finds the run finished, and only prints its results again.
quickstart: install
	$(BIN)/summkit train experiments/quickstart.jsonnet -o $(QUICKSTART_RUN) --resume
	@echo; echo "Its summary of docs/sample.txt, a model-written paper with invented results:"
	@$(BIN)/summkit summarize docs/sample.txt -m $(QUICKSTART_RUN) --sentences 3

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(BIN)/python -m compileall -q summkit
	touch $@
