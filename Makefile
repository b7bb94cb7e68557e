PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable .
# An editable install has no bytecode, and Python may be told to write none.
COMPILE := $(BIN)/python -m compileall -q cli common sdk services

.PHONY: demo mesh bench try-model test lint wheels format stubs

demo: export TAILORBIRD_HOME = build/demo/home
demo: .venv/installed
	@mkdir -p build/demo
	@$(BIN)/tailorbird tailor examples/resume.md --job examples/job.txt
	@printf '\n== Now the paste, with examples/reply.md as the reply. One line of it is a lie. ==\n\n'
	@$(BIN)/tailorbird runs paste "$$($(BIN)/tailorbird runs list --limit 1 | cut -d ' ' -f 1)" \
		examples/reply.md -o build/demo/tailored.docx -o build/demo/tailored.pdf
	@echo "To try the commands above, first: export TAILORBIRD_HOME=$(TAILORBIRD_HOME) PATH=$(BIN):\$$PATH"

mesh: .venv/installed
	@$(BIN)/python -m scripts.mesh $(ARGS)

bench: .venv/installed-dev build/tokenizer
	sh scripts/install_test_programs.sh
	TIKTOKEN_CACHE_DIR=build/tokenizer/litellm/litellm_core_utils/tokenizers \
		$(BIN)/python -m benchmarks $(ARGS)

try-model: .venv/installed
	@$(BIN)/python -m benchmarks.your_model

# Three workers keep two cores busy while tests wait, so a model's second thread would find none.
test: .venv/installed-dev
	sh scripts/install_test_programs.sh
	OMP_NUM_THREADS=1 $(BIN)/pytest -rsfE --numprocesses 3 --dist worksteal

lint: .venv/installed-dev wheels
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/buf lint
	$(BIN)/buf format --diff --exit-code
	$(BIN)/lint-imports

wheels: .venv/installed-dev
	$(BIN)/python scripts/check_wheels.py

format: .venv/installed-dev
	$(BIN)/ruff check --fix
	$(BIN)/ruff format
	$(BIN)/buf format --write

stubs: .venv/installed-dev
	$(BIN)/python scripts/make_stubs.py

# This wheel holds cl100k_base, which tiktoken would otherwise download. Nothing of it is run.
build/tokenizer: | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --target $@ litellm==1.115.1

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/installed: pyproject.toml | $(BIN)/uv
	@echo "Installing Tailorbird into .venv"
	@$(INSTALL)
	@$(COMPILE)
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/uv
	$(INSTALL) --group dev --editable '.[voice]'
	$(COMPILE)
	@touch $@ .venv/installed
