# Each target sets up what it needs in .venv. Only Python 3.11 to 3.14 must be there.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# onnxruntime has none for macOS 12, nor for Python 3.14 on macOS 13 or an Intel Mac.
MAC_HAS_WHEELS := import platform, sys; release, _, chip = platform.mac_ver(); \
	macos = int(release.split('.')[0] or 99); \
	macos >= 13 or sys.exit('Tilesight needs macOS 13 or later.'); \
	sys.version_info < (3, 14) or (macos > 13 and chip != 'x86_64') or not release \
	or sys.exit('On this Mac Tilesight needs Python 3.11 to 3.13. Name one with PYTHON=.')

.PHONY: run check test lint models measure web windows windows-check

run: $(VENV)/app.done
	$(BIN)/tilesight $(ARGS)

# The lint, the types and the tests that take about a minute together; tests/conftest.py picks them.
check: lint $(VENV)/test.done
	$(PYTEST) --quick $(ARGS)

test: $(VENV)/test.done $(VENV)/browser.done
	$(PYTEST) $(ARGS)

# mypy reads PyTorch's types to check the training code.
lint: $(VENV)/lint.done $(VENV)/train.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

models: $(VENV)/train.done
	$(BIN)/python -m datasets.train $(if $(PHOTOS),--photos "$(PHOTOS)") $(ARGS)

measure: $(VENV)/app.done
	$(BIN)/python -m datasets.measure $(ARGS)

# The browser edition, as a static site in dist/web. It needs Node.js, with npm.
web: $(VENV)/app.done
	$(BIN)/python -m installers.web

# These two run on Linux. docs/start.md lists the programs that they need.
windows: $(VENV)/test.done
	$(BIN)/python -m installers.windows

windows-check: windows
	$(BIN)/python -m installers.wine_check

$(VENV)/app.done: pyproject.toml
	@$(PYTHON) -c "import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit('Tilesight needs Python 3.11 to 3.14. Name one with PYTHON=.')"
	@$(PYTHON) -c "$(MAC_HAS_WHEELS)"
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --prefer-binary --editable .
	@touch $@

# Without a browser the other tests still run, and the browser tests say why they are skipped.
$(VENV)/browser.done: $(VENV)/test.done
	-command -v chromium || command -v google-chrome || $(BIN)/playwright install chromium
	@touch $@

$(VENV)/test.done $(VENV)/lint.done $(VENV)/train.done: $(VENV)/%.done: $(VENV)/app.done
	$(BIN)/python -m pip install --quiet --prefer-binary --editable ".[$*]"
	@touch $@
