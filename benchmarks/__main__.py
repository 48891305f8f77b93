"""`python -m benchmarks [section ...]`: measure, and print the tables of docs/performance.md."""

import argparse
import platform
from importlib import import_module
from importlib.metadata import version

from threadpoolctl import threadpool_limits

SECTIONS = [
    "repeat",
    "single",
    "scaling",
    "memory",
    "means",
    "classifier",
    "reading",
    "feedback",
    "convolution",
    "pictures",
    "transformer",
    "pretrained",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
    sections = parser.parse_args().sections or SECTIONS
    if unknown := [name for name in sections if name not in SECTIONS]:
        parser.error(f"there is no section called {unknown[0]!r}. Choose from {', '.join(SECTIONS)}.")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scikit-learn"))
    print(f"Python {platform.python_version()}, {libraries}, {platform.system()} {platform.machine()}.")
    print("Times are CPU time on one thread. All the sections take about 15 minutes.", flush=True)
    for name in sections:
        section = import_module(f"benchmarks.{name}")
        with threadpool_limits(1):  # After the import, since it limits only the libraries already loaded.
            section.report()


if __name__ == "__main__":
    main()
