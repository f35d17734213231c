# Every target sets up what it needs in .venv. With VENV= it uses the active environment as it is.
PYTHON ?= python3
VENV ?= .venv

ifneq ($(VENV),)
RUN := $(VENV)/bin/python -m
BOOK := $(VENV)/.installed-book
DEV := $(VENV)/.installed-dev
BENCH := $(VENV)/.installed-bench
else
RUN := $(PYTHON) -m
endif

.PHONY: book preview verify lab test test-site lint bench clean
.NOTPARALLEL:

book: $(BOOK)
	$(RUN) bookbuild execute
	$(RUN) bookbuild site

preview: $(BOOK)
	$(RUN) bookbuild execute --preview
	$(RUN) bookbuild site --preview

verify: $(BOOK)
	$(RUN) bookbuild verify $(CHAPTER)

lab: $(BOOK)
	$(RUN) jupyterlab --allow-root start.ipynb

test: $(DEV)
	OMP_NUM_THREADS=1 $(RUN) pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# Needs `make book` first, and chromium on PATH.
test-site: $(DEV)
	$(RUN) pytest tests/browser

lint: $(DEV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

# otbenchmark asks for numpy<2, but runs without.
bench: $(BENCH)
	$(RUN) pip install --quiet --constraint constraints.txt --no-deps otbenchmark
	$(RUN) benchmarks $(SECTION) $(if $(DATA),--data "$(DATA)")

clean:
	rm -rf _build

$(VENV)/.installed-%: pyproject.toml constraints.txt | $(VENV)/bin/python
	$(RUN) pip install --quiet --constraint constraints.txt --editable ".[book,$*]"
	touch $@

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)
# On Linux, PyPI's torch brings several GB of CUDA. If this index is out of reach, pip falls back on it.
	-[ "$$(uname)" != Linux ] || $(RUN) pip install --quiet --no-deps --retries 0 --timeout 10 \
		--constraint constraints.txt --index-url https://download.pytorch.org/whl/cpu torch
