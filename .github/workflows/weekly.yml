# An early warning: a failure here is a new release of some package, and the pinned course still works.
# GitHub switches off a whole file that has a schedule after 60 idle days, so nothing else belongs in this one.
name: Weekly

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    name: Newest packages
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: python -m pip install --upgrade --upgrade-strategy eager -e ".[test,dask]" -e ./nnteach
      - run: python -m pytest -n auto --dist=loadscope -m "models or not slow"
      - run: python -m pytest -m slow tests/widgets

  colab:
    name: Colab's versions
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install uv -r requirements.txt
      - run: python -m tools.elsewhere colab 3.13
