# Needs only Python 3.11 to 3.14. To choose one: make demo PYTHON=python3.12
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
STUDY := samples/study
OUT := results/demo

install = $(BIN)/python -m pip install --quiet --disable-pip-version-check --only-binary :all: --editable

.PHONY: demo test lint

# Exit 1 means that an edit was found, and the samples hold one. Any other outcome fails the demo.
demo: $(VENV)/.has-product
	@rm -rf $(OUT)
	$(BIN)/forensics ocr $(STUDY)/*/*.png --out $(OUT)/text
	@echo
	$(BIN)/forensics diff $(STUDY)/2-edited --html $(OUT)/evidence.html; test $$? -eq 1
	@echo
	$(BIN)/forensics diff samples/recording --html $(OUT)/recording.html; test $$? -eq 1
	@echo
	$(BIN)/forensics results $(STUDY) --csv $(OUT)/results.csv
	@echo
	$(BIN)/forensics audit $(STUDY) --out $(OUT)/audit; test $$? -eq 1
	@echo
	$(BIN)/forensics summary samples/results $(STUDY) --out $(OUT)/summary
	@echo
	@echo "Open $(OUT)/audit/index.html and $(OUT)/summary/index.html in a browser."

test: $(VENV)/.has-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/.has-product: pyproject.toml | $(VENV)/pyvenv.cfg
	$(install) .
	@touch $@

$(VENV)/.has-test $(VENV)/.has-lint: $(VENV)/.has-%: pyproject.toml | $(VENV)/pyvenv.cfg
	$(install) ".[$*]"
	@touch $@ $(VENV)/.has-product

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null || { \
		echo "forensics needs Python 3.11 to 3.14, and '$(PYTHON)' is another version or missing."; \
		echo "Install one from python.org, then name it: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; } >&2
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }
