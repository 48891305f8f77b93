"""Exercises solved on the page, in Chromium, with every other host blocked."""

import json
import re
import runpy
import shutil
from pathlib import Path

import pytest

from nnlib.exercises import Challenge, Coding, catalogue, check, find, progress

pytestmark = pytest.mark.extra
LESSON = "notebooks/03_backprop.html"
ENDLESS = "def my_output_deltas(outputs, expecteds):\n    while True:\n        print(outputs)"
MISSPELT = "def my_output_deltas(outputs, expecteds):\n    return outputs - expected"
WRONG = (
    "def my_output_deltas(outputs, expecteds):\n    return (outputs + expecteds) * outputs * (1 - outputs)"
)


def worked(exercise):
    """The worked answer, under the name that the stub has."""
    if not isinstance(exercise, Coding):
        return exercise.solution
    kind = "class" if exercise.my_name.startswith("My") else "def"
    return exercise.solution.replace(f"{kind} {exercise.definition.name}", f"{kind} {exercise.my_name}", 1)


def box(tab, name):
    return tab.locator(f"[data-exercise*='\"{name}\"']")


def press(place, button):
    place.get_by_role("button", name=button, exact=True).click()


def write(place, source):
    place.get_by_role("textbox").press("ControlOrMeta+a")
    place.page.keyboard.insert_text(source)


def answer(place, source):
    write(place, source)
    press(place, "Check")
    place.locator(".waiting").wait_for(state="detached")
    return place.get_by_role("status").first.inner_text()


def download(tab, button, folder):
    with tab.expect_download() as started:
        press(tab.locator(".my-work"), button)
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / started.value.suggested_filename


@pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])
def test_a_reader_solves_lesson_03(phone, visit, playwright, address, tmp_path):
    expect, tab, requests, errors = playwright.expect, visit(phone), [], []
    tab.context.on("request", lambda request: requests.append(request.url))
    tab.on("pageerror", lambda error: errors.append(error.message))
    tab.goto(LESSON)
    deltas = box(tab, "backprop.output_deltas")
    write(deltas, WRONG)
    assert not any("pyodide" in url for url in requests)

    press(deltas, "Check")
    expect(deltas).to_contain_text("Loading Python")
    expect(deltas).to_contain_text("✗ Incorrect")
    # On a busy machine the search for a repair runs out of time, and the first of the written hints comes.
    press(deltas, "Hint")
    expect(deltas.get_by_role("status").last).to_contain_text(re.compile("outputs - expecteds|Hint 1 of"))
    assert "return outputs - expected" in answer(deltas, MISSPELT)
    assert "hint(" not in deltas.inner_text()

    # A loop in the function gets a verdict. One outside it is the reader's to stop.
    assert "✗ Incorrect" in answer(deltas, ENDLESS)
    write(deltas, "while True:\n    print(1)")
    press(deltas, "Check")
    press(deltas, "Stop")
    expect(deltas).to_contain_text("Stopped")

    exercises = [exercise for exercise in catalogue()["03_backprop"] if not isinstance(exercise, Challenge)]
    for exercise in exercises:
        source = worked(exercise).replace("    return ", "    # mine\n    return ", 1)
        assert "✓ Correct" in answer(box(tab, exercise.name), source), exercise.name
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")

    # A later wrong try stays in its box through a reload, and loses nothing.
    assert "✗ Incorrect" in answer(deltas, WRONG)
    tab.reload()
    expect(deltas.get_by_role("textbox")).to_contain_text("outputs + expecteds")
    assert "You have solved" not in deltas.inner_text()
    press(deltas, "Bring it back")
    expect(deltas.get_by_role("textbox")).to_contain_text("# mine")
    expect(deltas).to_contain_text("You have solved this one")

    tab.goto("notebooks/04_iris.html")
    module = download(tab, "Download my_network.py", tmp_path)
    assert module.read_text("utf-8").count("# mine") == sum(isinstance(e, Coding) for e in exercises)
    assert check("backprop.backprop", runpy.run_path(module)["backprop"]).status == "correct"
    shutil.unpack_archive(download(tab, "Download my answers", tmp_path), tmp_path)
    assert {progress(tmp_path).states[exercise.name] for exercise in exercises} == {"right"}
    assert errors == [] and all(
        url.removeprefix("blob:").startswith(("data:", address[:17])) for url in requests
    )


def test_the_box_works_by_keyboard_and_later_lessons_run_the_readers_code(visit, playwright):
    expect, tab = playwright.expect, visit()
    tab.goto(LESSON)
    deltas = box(tab, "backprop.output_deltas")
    deltas.get_by_role("textbox").press("ControlOrMeta+a")
    typed = "def my_output_deltas(a, b):\nprint('<b>mine</b>')\nreturn (a - b) * a * (1 - a)"
    tab.keyboard.type(typed)
    tab.keyboard.press("Control+Enter")
    expect(deltas).to_contain_text("✓ Correct")
    expect(deltas).to_contain_text("<b>mine</b>")
    tab.keyboard.press("Escape")
    tab.keyboard.press("Tab")
    expect(deltas.get_by_role("button", name="Check")).to_be_focused()
    press(deltas, "Start again")
    expect(deltas.get_by_role("textbox")).to_contain_text("...")
    press(deltas, "Undo")
    expect(deltas.get_by_role("textbox")).to_contain_text("(a - b)")

    tab.goto("notebooks/04_iris.html")
    said = answer(box(tab, "iris.predict"), "output_deltas(np.ones(2), np.ones(3))")
    assert "your answer to backprop.output_deltas" in said


def test_on_a_phone_a_hint_waits_for_the_check_and_comes_into_view(visit, playwright):
    expect, tab = playwright.expect, visit(phone=True)
    tab.goto(LESSON)
    train = box(tab, "backprop.train")
    write(
        train,
        "def my_train(inputs, expecteds, weights, biases, rate, epochs):\n    return biases, weights, []",
    )
    press(train, "Check")
    press(train, "Hint")
    expect(train.get_by_role("status").last).to_contain_text("Hint 1 of")
    expect(train).to_contain_text("✗ Incorrect")
    expect(train.get_by_text("Hint 1 of")).to_be_in_viewport()


def test_an_answer_may_use_the_lessons_own_helpers(visit):
    tab = visit()
    tab.goto(LESSON)
    source = worked(find("backprop.gradient_check")).replace("    nudge = 1e-6\n", "")
    assert "✓ Correct" in answer(box(tab, "backprop.gradient_check"), source)


def test_what_the_last_release_kept_in_the_browser_is_migrated_and_left(visit, playwright, tmp_path):
    old = (Path(__file__).parents[1] / "exercises" / "answers_of_0_2.jsonl").read_text("utf-8")
    tab, key = visit(), "nnlib:1:/site/:"
    tab.goto(LESSON)
    for name, text in {"answers": old, "solved:backprop.output_deltas": "yes"}.items():
        tab.evaluate("pair => localStorage.setItem(...pair)", [key + name, text])
    tab.reload()
    press(box(tab, "backprop.output_deltas"), "Bring it back")
    playwright.expect(box(tab, "backprop.output_deltas").get_by_role("textbox")).to_contain_text(
        "my own words"
    )
    shutil.unpack_archive(download(tab, "Download my answers", tmp_path), tmp_path)
    assert len(list(tmp_path.glob("my_work/*/*.py"))) == 5
    assert tab.evaluate("key => localStorage.getItem(key)", key + "answers") == old


def test_a_failed_load_says_so_and_can_be_tried_again(visit):
    tab = visit()
    tab.context.route("**/pyodide.asm.wasm", lambda route: route.abort())
    tab.goto(LESSON)
    deltas = box(tab, "backprop.output_deltas")
    assert "Check your connection" in answer(deltas, WRONG)
    tab.context.unroute("**/pyodide.asm.wasm")
    assert "✗ Incorrect" in answer(deltas, WRONG)


def test_every_worked_answer_that_can_run_there_passes_there(visit):
    tab = visit()
    tab.goto(LESSON)
    ask = "async request => (await import('../_static/live/python.js')).ask(request, () => {})"
    live = [
        e for lesson in catalogue().values() for e in lesson if not isinstance(e, Challenge) and not e.needs
    ]
    replies = {
        e.name: tab.evaluate(ask, {"button": "check", "name": e.name, "source": worked(e)}) for e in live
    }
    assert find("backprop.train") in live
    failed = {
        name: reply for name, reply in replies.items() if reply.get("status") != "correct" or reply["printed"]
    }
    assert not failed, json.dumps(failed, indent=1)
