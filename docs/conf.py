"""Sphinx's settings for the site. tools/site runs it with the whole repository as the source folder."""

project = "nnlib"
language = "en"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx-mathjax-offline",
    "tools.site.lessons",
    "tools.site.pages",
]

root_doc = "docs/index"
include_patterns = [
    "README.md",
    "CHANGELOG.md",
    "CONTRIBUTING.md",
    "data/README.md",
    "docs/*.md",
    "notebooks/[0-9]*.ipynb",
    "notebooks/glossary.md",
    "notebooks/notation.md",
]
# Sphinx would walk through .venv otherwise.
exclude_patterns = [".*", "build", "**/_*"]

nb_execution_mode = "off"
# Markdown as Jupyter and GitHub read it.
myst_enable_extensions = ["dollarmath", "html_image", "strikethrough"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
smartquotes_action = "D"  # dashes only: quotation marks stay as they were typed

default_role = "literal"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
autodoc_default_options = {"members": True, "inherited-members": True}
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"

html_theme = "sphinx_book_theme"
html_title = "A first course on neural-network classifiers"
html_static_path = ["_static"]
templates_path = ["_templates"]
html_css_files = ["site.css", "exercises.css"]
html_js_files = ["menu.js"]
html_copy_source = False
html_show_copyright = False
html_use_index = False
html_domain_indices = False
html_context = {"default_mode": "auto"}
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "footer_content_items": [],
    "navbar_persistent": [],
    "show_toc_level": 2,
}
