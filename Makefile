PYTHON ?= python3
BIN := .venv/bin
QUICKSTART_RUN ?= runs/outcomes
FEATURES := chat,documents,lora,meaning,quickstart,serve
# TORCH=cpu takes torch from that index of PyTorch's, and so leaves out CUDA.
TORCH ?=
TORCH_INDEX ?= $(if $(TORCH),https://download.pytorch.org/whl/$(TORCH))
PIP_INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt

.PHONY: quickstart test lint docs gpu-check install

# --resume: a second call repeats the run in the same folder.
quickstart: .venv/usable
	$(BIN)/summkit train light --data aclsum --set data.aspect=outcome -o $(QUICKSTART_RUN) --resume
	@echo; echo "It has learned to pick a paper's outcome. Here is that of docs/sample.txt, a model-written paper:"
	@$(BIN)/summkit summarize docs/sample.txt -m $(QUICKSTART_RUN)

# Where Python is told to write no bytecode, each process that a test starts would compile the edited files again.
test: install
	$(BIN)/python -m compileall -q summkit
	$(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/zensical build --clean --strict

gpu-check: install
	$(BIN)/python -m benchmarks.gpu $(if $(NEWS),--news "$(NEWS)")

install: .venv/installed

# The pinned pip takes a third less time than the one that comes with Python 3.11.
# --no-deps: PyTorch's index need not have the pinned versions of what torch needs, so the next line brings those.
# pip would compile on one core, and the packages' own tests too. Like pip, this passes over files for other Pythons.
define install_with
$(PYTHON) -m venv .venv
$(PIP_INSTALL) pip
$(if $(TORCH_INDEX),$(PIP_INSTALL) --no-deps --index-url "$(TORCH_INDEX)" torch)
$(PIP_INSTALL) --editable ".[$(1)]"
$(BIN)/python -m compileall -qq -j0 -x '/(tests|databricks)/' .venv/lib summkit || true
touch $(sort .venv/usable $@)
endef

# Every feature, but none of the tools for development.
.venv/usable: pyproject.toml constraints.txt
	$(call install_with,$(FEATURES))

.venv/installed: pyproject.toml constraints.txt
	$(call install_with,dev)
