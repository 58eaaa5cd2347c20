PYTHON ?= python3
# The tests start many processes, and each would compile every module again.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo install test lint docs accuracy

demo: install
	$(BIN)/webominer demo

install: .venv/has-core

test: .venv/has-test
	$(BIN)/pytest --numprocesses 2

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/python docs/generate_commands.py

# CORPUS is the folder of labelled pages, with score.py beside it.
accuracy: .venv/has-test
	@test -f "$(CORPUS)/../score.py" || { echo "Name the corpus, as in: make accuracy CORPUS=../corpus"; exit 2; }
	@grep -v '^#' benchmarks/floors.txt | { fell=0; while read -r task; do \
		$(BIN)/python "$(CORPUS)/../score.py" $$task --corpus "$(CORPUS)" || { echo "FELL: $$task"; fell=1; }; \
	done; exit $$fell; }

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-core: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	@touch $@
