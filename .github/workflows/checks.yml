name: Checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: Pinned packages, ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py test
      - run: python run.py test -m models
      # Each system stops a runaway answer in its own way.
      - run: python run.py test -m slow -k runaway tests/exercises

  site:
    name: The site
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python run.py site
      - uses: actions/upload-artifact@v6
        with:
          name: site
          path: build/site
          include-hidden-files: true
          if-no-files-found: error
      - name: Check the pages in the runner's browser
        run: |
          .venv/bin/python -m uv pip install --python .venv/bin/python -c tools/extras.txt playwright
          .venv/bin/python -m pytest tests/site
