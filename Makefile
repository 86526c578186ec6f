PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint schema docs screenshots bench fit

run: .venv/.installed
	@exec $(BIN)/teamlore serve $(ARGS)

# Three processes keep two cores busy while a test waits for its server.
test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses=3 --dist=loadgroup --no-loadscope-reorder $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schema: .venv/.installed
	$(BIN)/python manage.py export_schema docs/schema.graphql
	cd clients/typescript && npm install --silent && npm run --silent generate

# A broken link fails the build.
docs: .venv/.installed-dev
	$(BIN)/zensical build --clean --strict

screenshots: .venv/.installed-dev
	$(BIN)/python -m tests.chromium.screenshots

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks $(or $(DATA),$(error Give the data folder: make bench DATA=path)) $(ARGS)

fit: .venv/.installed
	$(BIN)/python -m benchmarks.fitting $(or $(DATA),$(error Give the data folder: make fit DATA=path)) $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	@echo "Installing Teamlore into .venv ..."
	$(BIN)/pip install --quiet --editable .
	@touch $@

# uv installs these in a fraction of pip's time.
.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	@echo "Installing Teamlore and its development tools into .venv ..."
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable '.[dev]'
	@touch $@ .venv/.installed
