"""A Sphinx extension that fits links, headings and docstrings to the site."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref


def link_lessons(app: Any, page: str, source: list[str]) -> None:
    """In the glossary and the notation sheet, "Lesson 03" and "Lessons 02 and 08" become links."""
    if page not in ("notebooks/glossary", "notebooks/notation"):
        return
    files = {
        path.name.partition("_")[0]: path.name for path in Path(app.srcdir, "notebooks").glob("[0-9]*.ipynb")
    }

    def link(found: re.Match[str]) -> str:
        return f"[{found[0]}]({files[found[1]]})" if found[1] in files else found[0]

    def link_each(found: re.Match[str]) -> str:
        return found[1] or re.sub(r"(?:[Ll]essons? )?(\d\d[a-z]?)", link, found[0])

    # The first branch passes over what is a link or a heading already.
    mentions = r"(\[[^]]*\]\([^)]*\)|^#.*)|\b[Ll]essons? \d\d[a-z]?(?:(?:,| and|, and| to) \d\d[a-z]?\b)*"
    source[0] = re.sub(mentions, link_each, source[0], flags=re.MULTILINE)


def name_headings(app: Any, tree: Any, page: str) -> None:
    """The search leads to a heading only if it has an id, which Sphinx gives to the section alone."""
    for section in tree.findall(nodes.section):
        section[0]["ids"].append(f"heading-{section['ids'][0]}")


def drop_module_docstring(app: Any, kind: str, name: str, thing: Any, options: Any, lines: list[str]) -> None:
    """These address a reader of the source; docs/api.md introduces each module."""
    if kind == "module":
        lines.clear()


def skip_borrowed(app: Any, kind: str, name: str, thing: Any, skip: bool, options: Any) -> bool:
    """Leave out what our classes inherit from matplotlib, scikit-learn and Python."""
    function = thing.fget if isinstance(thing, property) else thing
    return skip or not (getattr(function, "__module__", None) or "").startswith(
        ("nnlib", "nntutor", "nnteach")
    )


def unlink_what_has_no_page(app: Any, tree: Any) -> None:
    """A link to a folder or to an assignment works in the repository. On the site it becomes plain text."""
    for link in list(tree.findall(pending_xref)):
        if link["reftype"] != "myst":
            continue
        target = link["reftarget"]
        if link["refdomain"] == "doc":
            has_no_page = target not in app.env.found_docs
        else:
            has_no_page = Path(app.env.relfn2path(target)[1]).is_dir()
        if has_no_page:
            link.replace_self(link.children)


def setup(app: Any) -> None:
    app.connect("source-read", link_lessons)
    app.connect("doctree-read", unlink_what_has_no_page)
    app.connect("doctree-resolved", name_headings)
    app.connect("autodoc-process-docstring", drop_module_docstring)
    app.connect("autodoc-skip-member", skip_borrowed)
