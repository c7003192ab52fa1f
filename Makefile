# Each target sets up what it needs in .venv. Only Python 3.11 or newer must be there.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint models measure

run: $(VENV)/app.done
	$(BIN)/tilesight $(ARGS)

test: $(VENV)/test.done $(VENV)/browser.done
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

# mypy reads PyTorch's types to check the training code.
lint: $(VENV)/lint.done $(VENV)/train.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

models: $(VENV)/train.done
	$(BIN)/python -m datasets.train $(if $(PHOTOS),--photos "$(PHOTOS)") $(ARGS)

measure: $(VENV)/app.done
	$(BIN)/python -m datasets.measure $(ARGS)

$(VENV)/app.done: pyproject.toml
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Tilesight needs Python 3.11 or newer. Name one with PYTHON=.')"
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

# Without a browser the other tests still run, and the browser tests say why they are skipped.
$(VENV)/browser.done: $(VENV)/test.done
	-command -v chromium || command -v google-chrome || $(BIN)/playwright install chromium
	@touch $@

$(VENV)/test.done $(VENV)/lint.done $(VENV)/train.done: $(VENV)/%.done: $(VENV)/app.done
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@
