"""Opening a lesson at a cell. JupyterLab reads #cell-id in an address before the lesson is open."""

from typing import Any
from urllib.parse import quote

from jupyter_server.utils import url_path_join
from jupyterlab_server.handlers import LabHandler
from tornado.escape import json_encode
from tornado.web import authenticated

_SCRIPT = """<script>{
  const [address, lesson, cell] = %s;
  history.replaceState(null, "", address);
  const waiting = setInterval(() => {
    const panel = window.jupyterapp?.shell.currentWidget;
    if (panel?.context?.path !== lesson) return;
    clearInterval(waiting);
    Promise.all([jupyterapp.restored, panel.revealed]).then(() => panel.setFragment(`#cell-id=${cell}`));
  }, 100);
}</script></body>"""


def address_of(lesson: str) -> str:
    return f"/lab/tree/{quote(lesson)}"


class Resume(LabHandler):
    """JupyterLab's own page, with a script that selects the cell."""

    def initialize(self, lesson: str, cell: str) -> None:
        super().initialize("lab")
        self.place = url_path_join(self.base_url, address_of(lesson)), lesson, cell

    @authenticated
    def get(self, *_: Any) -> None:
        super().get(tree=self.place[1])

    def render_template(self, name: str, **names: Any) -> str:
        return str(super().render_template(name, **names)).replace(
            "</body>", _SCRIPT % json_encode(self.place)
        )
