# Needs only Python 3.11 or newer. To choose one: make demo PYTHON=python3.12
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
STUDY := samples/study
OUT := results/demo

# Nothing is compiled, so a Python that the libraries do not support yet fails at once.
install = @echo "Installing into $(VENV)"; \
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --only-binary :all: --editable $(1) || { \
	echo "The install failed with $$($(BIN)/python -V). It needs the network once, and is tested with Python 3.11 to 3.13."; \
	echo "To use another Python, delete $(VENV) and name it: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; } >&2

.PHONY: demo test lint

# Exit 1 means that an edit was found, and the samples hold one. Any other outcome fails the demo.
demo: $(VENV)/.has-product
	@rm -rf $(OUT)
	$(BIN)/forensics ocr $(STUDY)/*/*.png --out $(OUT)/text
	@echo
	$(BIN)/forensics diff $(STUDY)/2-edited --html $(OUT)/evidence.html; test $$? -eq 1
	@echo
	$(BIN)/forensics results $(STUDY) --csv $(OUT)/results.csv
	@echo
	$(BIN)/forensics audit $(STUDY) --out $(OUT)/audit; test $$? -eq 1
	@echo
	@echo "Open $(OUT)/audit/index.html in a browser."

test: $(VENV)/.has-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/.has-product: pyproject.toml | $(VENV)/pyvenv.cfg
	$(call install,.)
	@touch $@

$(VENV)/.has-test $(VENV)/.has-lint: $(VENV)/.has-%: pyproject.toml | $(VENV)/pyvenv.cfg
	$(call install,".[$*]")
	@touch $@ $(VENV)/.has-product

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "forensics needs Python 3.11 or newer, and '$(PYTHON)' is older or missing."; \
		echo "Install one from python.org, then name it: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; } >&2
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }
