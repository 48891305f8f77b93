import re

import nbformat

from tools.refresh import NOTEBOOKS, README_PICTURE, readme_picture

README = (NOTEBOOKS.parent / "README.md").read_text("utf-8")


def test_the_picture_is_the_one_in_lesson_06():
    lesson = nbformat.read(NOTEBOOKS / "06_accuracy.ipynb", as_version=4)
    assert README_PICTURE.read_bytes() == readme_picture(lesson), "run: python run.py refresh"


def test_the_example_prints_what_its_last_line_says(capsys):
    (example,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    exec(example, {})
    assert "# " + capsys.readouterr().out == example.splitlines(keepends=True)[-1]


def test_every_lesson_is_in_the_table():
    linked = re.findall(r"\]\(notebooks/(\w+\.ipynb)\)", README)
    assert linked == sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))


def test_the_times_in_the_table_are_those_that_the_lessons_state():
    for name, minutes in re.findall(r"\]\(notebooks/(\w+\.ipynb)\).* (\d+) \|", README):
        assert f"Allow {minutes} minutes" in (NOTEBOOKS / name).read_text("utf-8"), name
