"""The site's pages as a reader meets them."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote, urldefrag
from zipfile import ZipFile

import nbformat
import pytest

from nnlib.exercises import find
from tools.site import ROOT, build

pytestmark = pytest.mark.extra
LESSONS = {
    f"notebooks/{path.stem}.html": nbformat.read(path, as_version=4)
    for path in sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))
}
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1300, "height": 900}
SURVEY = """async () => {
    await window.MathJax?.startup.promise;
    await document.fonts.ready;
    await Promise.allSettled([...document.images].map(image => image.decode()));
    const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
    const prose = document.querySelector("article").cloneNode(true);
    const verbatim = "pre, code, .cell, .math, .sig, .cm-editor, .field-list strong";
    prose.querySelectorAll(verbatim).forEach(part => part.remove());
    return {
        ids: all("[id]", part => part.id),
        links: all("a[href]", link => link.href),
        pictures: all("article img", image => [image.alt, image.naturalWidth]),
        formulas: all(".math", part => !!part.querySelector("mjx-math") && !part.querySelector("mjx-merror")),
        editors: all(".cm-editor", editor => editor.textContent).length,
        previous: document.querySelector("a.left-prev")?.href,
        next: document.querySelector("a.right-next")?.href,
        text: document.querySelector("article").textContent,
        prose: prose.textContent,
    };
}"""
# With everything unfolded. The theme clips what sticks out of the article, so that is measured too.
OVERHANG = """() => {
    document.querySelectorAll("details").forEach(part => part.open = true);
    const boxes = [document.documentElement, document.querySelector("article")];
    return Math.max(...boxes.map(box => box.scrollWidth - box.clientWidth));
}"""


@pytest.fixture
def tab(visit):
    return visit()


@pytest.fixture(scope="module")
def pages(site, address, browser):
    """What one visit to each page found."""
    found = {}
    with browser.new_context(base_url=address) as context:
        for path in sorted([*site.glob("[A-Z]*.html"), *site.glob("[dn]*/*.html")]):
            name, requests, errors = path.relative_to(site).as_posix(), [], []
            tab = context.new_page()
            tab.set_default_timeout(150_000)
            tab.on("request", lambda request, seen=requests: seen.append(request.url))
            tab.on("pageerror", lambda error, seen=errors: seen.append(error.message))
            tab.goto(name)
            found[name] = tab.evaluate(SURVEY) | {"requests": requests, "errors": errors, "overhang": []}
            for size in DESKTOP, PHONE:
                tab.set_viewport_size(size)
                found[name]["overhang"].append(tab.evaluate(OVERHANG))
            tab.close()
    return found


def test_the_site_has_the_lessons_and_the_manual_and_nothing_else(site, pages):
    manual = [f"docs/{path.stem}.html" for path in (ROOT / "docs").glob("*.md")]
    others = [
        "CHANGELOG.html",
        "CONTRIBUTING.html",
        "README.html",
        "data/README.html",
        "notebooks/glossary.html",
        "notebooks/notation.html",
    ]
    assert sorted(pages) == sorted([*LESSONS, *manual, *others])
    # The assignments hold their solutions.
    assert sorted(path.stem for path in site.rglob("*.ipynb")) == [Path(name).stem for name in LESSONS]
    assert not any(
        "nnteach/assignments" in name for name in ZipFile(site / "_static/live/course.zip").namelist()
    )


def test_every_formula_is_rendered(pages):
    assert pages["notebooks/02_neuron.html"]["formulas"]
    assert [name for name, page in pages.items() if not all(page["formulas"])] == []


def test_no_markup_shows_through(pages):
    marks = ["$$", "\\frac", "\\text", "**", "](", "`", ":param"]
    assert [(name, mark) for name, page in pages.items() for mark in marks if mark in page["prose"]] == []


def test_every_stored_picture_is_shown_with_alt_text(pages):
    for name, notebook in LESSONS.items():
        outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
        stored = [output["text/plain"].splitlines()[0] for output in outputs if "image/png" in output]
        assert [f"Figure: {alt}" for alt, _ in pages[name]["pictures"]] == stored != [], name
    for name, page in pages.items():
        assert all(alt.strip() and width for alt, width in page["pictures"]), name


def test_no_link_or_anchor_is_dead(site, address, pages):
    dead = []
    for name, page in pages.items():
        for link in page["links"]:
            target, anchor = map(unquote, urldefrag(link.removeprefix(address)))
            if link.startswith("https://"):
                continue
            if not (site / target).is_file() or (anchor and anchor not in pages[target]["ids"]):
                dead.append((name, link))
    assert dead == []


def test_pages_load_only_the_sites_own_files_and_raise_no_error(site, address, pages):
    for name, page in pages.items():
        files = [url.partition("?")[0] for url in page["requests"] if not url.startswith("data:")]
        missing = [url for url in files if not (site / unquote(url.removeprefix(address))).is_file()]
        assert files and missing == [] and page["errors"] == [], name


def test_no_page_scrolls_sideways_on_a_desktop_or_a_phone(pages):
    assert {name: page["overhang"] for name, page in pages.items() if max(page["overhang"]) > 1} == {}


def test_next_and_previous_follow_the_lessons(address, pages):
    order = ["docs/index.html", *LESSONS]
    for earlier, later in zip(order, order[1:]):
        assert (pages[earlier]["next"], pages[later]["previous"]) == (address + later, address + earlier)


def test_each_widget_and_exercise_is_live_or_says_that_it_needs_a_notebook(pages):
    for name, notebook in LESSONS.items():
        widgets = sum(
            {"widget", "notebook-only"} & set(cell.metadata.get("tags", [])) == {"widget"}
            for cell in notebook.cells
        )
        needs = [bool(find(c.metadata.exercise).needs) for c in notebook.cells if c.id.endswith("-stub")]
        assert pages[name]["text"].count("Run the lesson to try") == widgets, name
        assert pages[name]["text"].count("This exercise needs a notebook") == needs.count(True), name
        assert pages[name]["editors"] == needs.count(False), name


def test_no_lesson_shows_what_only_makes_sense_in_a_notebook(pages):
    words = ["Shift+Enter", "Shift + Enter", "○ Not attempted", "np.float64(", "np.int64(", "Run this first"]
    assert [(name, word) for name in LESSONS for word in words if word in pages[name]["text"]] == []


def test_the_glossary_links_each_lesson_that_it_names(tab, address):
    tab.goto("notebooks/glossary.html")
    assert tab.locator("#chain-rule a", has_text="Lesson 03").get_attribute("href") == "03_backprop.html"
    tab.evaluate("document.querySelectorAll('article a').forEach(link => link.textContent = 'LINK')")
    assert re.findall(r"[Ll]essons? \d\d|LINK(?:,| and) \d\d\b", tab.locator("article").inner_text()) == []


def test_every_public_name_is_documented_and_nothing_borrowed(pages):
    ids = set(pages["docs/api.html"]["ids"])
    for part in "", ".plots", ".widgets", ".exercises", ".tables", ".classifier":
        assert {f"nnlib{part}.{name}" for name in import_module(f"nnlib{part}").__all__} <= ids
    assert {"nnlib.MinMaxScaler.fit", "nnlib.Network.train", "nnlib.classifier.Classifier.load"} <= ids
    assert not {"nnlib.plots.Figure.savefig", "nnlib.Accuracy.count"} & ids


@pytest.mark.parametrize(("word", "page"), [("normalization", "01_scaling"), ("regularization", "10_digits")])
def test_search_finds_a_lesson_by_the_name_that_other_courses_use(tab, word, page):
    tab.goto(f"search.html?q={word}")
    tab.locator("#search-results li").first.wait_for()
    assert page in tab.locator("#search-results a").first.get_attribute("href")


def test_no_lesson_tells_the_reader_to_type_what_a_button_does(site):
    for page in sorted(site.glob("notebooks/[0-9]*.html")):
        prose = " ".join(re.findall(r"<p>.*?</p>", page.read_text("utf-8"), re.DOTALL))
        assert not re.findall(r"\b(?:hint|solution|progress|check)\(.{20}", prose), page.name


def test_search_puts_the_pages_about_a_term_first_and_quotes_them(tab, playwright):
    tab.goto("")
    tab.locator(".bd-sidebar-primary .search-button-field").click()
    tab.locator("input[type=search]:visible").fill("chain rule")
    tab.keyboard.press("Enter")
    results = tab.locator("#search-results li")
    results.first.wait_for()
    first_two = [results.nth(place).locator("a").get_attribute("href") for place in (0, 1)]
    assert {Path(urldefrag(link).url).stem for link in first_two} <= {
        "03_backprop",
        "14_autograd",
        "glossary",
    }
    assert "chain" in results.first.locator("p").inner_text().lower()
    results.locator("a[href*='glossary.html']").click()
    playwright.expect(tab.locator("#chain-rule > h2")).to_be_in_viewport()


def test_on_a_phone_a_menu_closes_after_a_choice_and_wide_figures_stay_large(visit, playwright):
    tab = visit(phone=True)
    tab.goto("notebooks/00_classifiers.html")
    tab.locator(".primary-toggle:visible").click()
    tab.locator(".bd-docs-nav a[href='08_activations.html']").click()
    tab.wait_for_url("**/08_activations.html")
    tab.locator(".secondary-toggle:visible").click()
    tab.locator("dialog[open] a[href='#recap']").click()
    playwright.expect(tab.locator("dialog[open]")).to_have_count(0)
    playwright.expect(tab.locator("#recap > h2")).to_be_in_viewport()
    assert tab.locator("img.wide").first.bounding_box()["width"] > 600


def test_the_download_is_the_lesson_itself_and_runs_in_an_empty_folder(tab, tmp_path):
    tab.goto("notebooks/01_scaling.html")
    with tab.expect_download() as download:
        tab.get_by_text("Download this notebook").click()
    saved = tmp_path / download.value.suggested_filename
    download.value.save_as(saved)
    assert nbformat.read(saved, as_version=4).cells[2:] == LESSONS["notebooks/01_scaling.html"].cells[2:]
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", saved.name]
    assert subprocess.call(command, cwd=tmp_path) == 0


def test_a_dead_link_fails_the_build_and_leaves_the_old_site(tmp_path, capfd):
    pytest.importorskip("myst_nb", reason="the site needs the extra `site`")
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "conf.py").write_text('extensions = ["myst_parser"]\nroot_doc = "docs/index"')
    (tmp_path / "docs" / "index.md").write_text("# Start\n\n[Gone](gone.md)")
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "old.html").touch()
    assert not build(tmp_path, tmp_path / "site")
    assert "gone" in capfd.readouterr().err
    assert [path.name for path in (tmp_path / "site").iterdir()] == ["old.html"]
