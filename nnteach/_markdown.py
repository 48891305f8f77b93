"""Markdown from a student or a marker as HTML that needs no network. HTML in it stays text."""

import base64
import io
import mimetypes
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import mistune
from markupsafe import Markup, escape
from matplotlib import mathtext, rc_context

from nnteach._course import files_under

_EMBEDDED = re.compile(r"data:image/[\w+]+;base64,[A-Za-z0-9+/=]+")
_PRODUCT = r"(?<=[A-Za-z0-9)\]])\*+(?=[A-Za-z0-9(]|[.-]\d)"  # 2*x*y is not in italics
_IMG_TAG = re.compile(r"""<img\b[^<>]*?\bsrc=["']([^"'<>]+)["'][^<>]*>""")


def _address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def pictures_in(bundle: dict[str, Any]) -> list[str]:
    """The picture in an output or an attachment, as an address. Of HTML we trust nothing but the pictures."""
    if kinds := [kind for kind in bundle if kind.startswith("image/")]:
        data = "".join(bundle[kinds[0]])
        return [_address(kinds[0], data.encode()) if "<svg" in data else f"data:{kinds[0]};base64,{data}"]
    return _EMBEDDED.findall(str(bundle.get("text/html", "")))


def _formula(_: Any, text: str) -> str:
    """A formula drawn by matplotlib, or as it was typed where that knows too little TeX."""
    try:
        with rc_context({"savefig.transparent": True, "font.size": 12}):
            depth = mathtext.math_to_image(f"${' '.join(text.split())}$", file := io.BytesIO(), format="svg")
    except (ValueError, RecursionError):
        return f"<code>{escape(text)}</code>"
    address = _address("image/svg+xml", file.getvalue())
    return f'<img class="formula" style="vertical-align: -{depth:g}pt" alt="{escape(text)}" src="{address}">'


def _as_text(_: Any, match: re.Match[str], state: Any) -> int:
    state.append_token({"type": "inline_html", "raw": match[0]})  # The renderer shows that as it is.
    return match.end()


def as_html(text: str, attachments: dict[str, Any], folder: Path, lines: bool = False) -> Markup:
    """`attachments` are the cell's own pictures, and `folder` holds the files that came with the notebook.

    With `lines`, every line break stays, as the writer of a comment expects.
    """

    class Renderer(mistune.HTMLRenderer):
        def image(self, text: str, url: str, title: str | None = None) -> str:
            name, alt = unquote(url).removeprefix("./"), escape(Markup(text).striptags())
            found = pictures_in(attachments.get(name.removeprefix("attachment:"), {"text/html": name}))
            kind = mimetypes.guess_type(name)[0] or ""
            if not found and kind.startswith("image/") and folder / name in files_under(folder):
                found = [_address(kind, (folder / name).read_bytes())]
            if not found:
                return f"[Picture not handed in: {escape(name)}]"
            return f'<img alt="{alt}" src="{escape(found[0])}">'

    renderer = Renderer(escape=True)
    markdown = mistune.create_markdown(
        hard_wrap=lines, renderer=renderer, plugins=["table", "strikethrough", "math"]
    )
    markdown.inline.register("product", _PRODUCT, _as_text, before="emphasis")
    renderer.register("inline_math", _formula)
    renderer.register("block_math", lambda _, text: f"<p>{_formula(_, text)}</p>")
    return Markup(markdown(_IMG_TAG.sub(r"![](<\1>)", text)))
