# The first Python that every locked package has a wheel for.
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] < (3, 14))' 2>/dev/null \
	&& echo $$p && break; done)
BIN := .venv/bin
READY := .venv/.ready

RAW ?= data/raw
RECORD := $(BIN)/python -m earlyrev.cli.record --raw "$(RAW)"

.PHONY: book test check-site chapters results check-results bench lock clean

book: $(READY)  ## execute every chapter and render the site
	$(BIN)/earlyrev book

test: $(READY)  ## lint, types, tests, stored chapters, and the site with warnings as errors
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --nbval --nbval-current-env -n 2 --dist loadfile -q
	$(BIN)/earlyrev book --stored --strict --out _build/checked

chapters: $(READY)  ## refresh book/chapters from notebooks; ONLY="name ..." picks some
	$(BIN)/python -m earlyrev.report._site.chapters $(ONLY)

check-site: $(READY)  ## after `make test`: the site in Chromium, which must be on PATH or in CHROMIUM
	$(BIN)/uv pip install -q --python $(BIN)/python -c requirements.lock playwright
	$(BIN)/pytest -q tests/site/check_browser.py

results: $(READY)  ## record data/results from the real logs under RAW
	$(RECORD) $(ONLY)

check-results: $(READY)  ## recompute one log for each paper and compare it with the record
	$(RECORD) --check --log amazon-music --part reviewers
	$(RECORD) --check --log movietweetings --part ranks

bench: $(READY)  ## time us beside each peer; ONLY="models targets" picks some
	$(BIN)/uv pip install -q --python $(BIN)/python -c requirements.lock -e ".[bench]"
	$(BIN)/python -m benchmarks --raw "$(RAW)" $(ONLY)

lock: $(READY)
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		--extra book --extra test pyproject.toml -o requirements.lock

clean:
	rm -rf _build .venv

$(READY): pyproject.toml requirements.lock
	@test -n "$(PYTHON)" || { echo "Python 3.11, 3.12 or 3.13 is needed (gensim has no later wheel)."; exit 1; }
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/python -m pip install -q uv; }
	$(BIN)/uv pip install -q --compile-bytecode --python $(BIN)/python -r requirements.lock -e .
	touch $@
