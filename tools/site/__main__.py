"""Build the web site in build/site."""

import argparse
import sys
from contextlib import suppress
from subprocess import CalledProcessError

import nbformat

from nnlib.cli.first_cell import put_first_cell
from tools.site import ROOT, build, parts
from tools.site.serve import server

SITE = ROOT / "build" / "site"

parser = argparse.ArgumentParser(prog="python run.py site", description=__doc__)
parser.add_argument("--serve", action="store_true", help="then serve it to this computer, until Ctrl+C")
parser.add_argument("--port", type=int, default=8000, help="where to serve it (default: 8000)")
parser.add_argument(
    "--install-from", metavar="URL", help="have each downloaded lesson install the package from here"
)
args = parser.parse_args()
try:
    put_first_cell(nbformat.v4.new_notebook(), args.install_from)  # to refuse a bad address before the wait
    parts.fetch()
    if not build(ROOT, SITE, args.install_from):
        sys.exit("The site was not built. Mend what is reported above, and run this again.")
except (ValueError, OSError) as error:
    sys.exit(f"The site was not built: {error}")
except CalledProcessError:
    sys.exit("The site was not built: npm or pip says why above. Check the connection, and run this again.")
print(f"The site is built, in {SITE}.")
if not args.serve:
    print("Its exercises, search and downloads need a web server. To try it: python run.py site --serve")
    sys.exit()
try:
    serving = server(SITE, args.port)
except (OSError, OverflowError) as error:
    sys.exit(f"Port {args.port} cannot be used ({error}). Choose another with --port.")
with serving, suppress(KeyboardInterrupt):
    print(f"Open http://127.0.0.1:{serving.server_port}/ and press Ctrl+C here to stop.", flush=True)
    serving.serve_forever()
