"""A learner's own answers, written unlike the worked ones, train a transformer and run distilgpt2."""

import subprocess
import sys

import as_a_learner
import nbformat
import numpy as np
import pytest
from as_a_learner import differences, showing, take_lesson

from nnlib.exercises import check, find
from tools.refresh import NOTEBOOKS

ATTENTION = {
    "attention.attend": """
def my_attend(queries, keys, values, mask):
    scaled = queries / np.sqrt(keys.shape[-1])
    return np.matmul(softmax(mask + scaled @ np.swapaxes(keys, -2, -1)), values)
""",
    "attention.causal_mask": """
def my_causal_mask(length):
    return np.array([[0 if j <= i else -np.inf for j in range(length)] for i in range(length)])
""",
    "attention.split_heads": """
def my_split_heads(x, heads):
    return x.reshape((len(x), x.shape[1], heads, -1)).transpose(0, 2, 1, 3)
""",
    "attention.self_attention": """
def my_self_attention(x, w, heads, mask):
    three = [split_heads(x @ w[name][0] + w[name][1], heads) for name in ("query", "key", "value")]
    return dense(join_heads(attend(*three, mask)), w["merge"])
""",
    "attention.layer_norm": """
def my_layer_norm(x, gains, biases):
    spread = (np.var(x, axis=-1, keepdims=True) + 0.00001) ** 0.5
    return biases + gains * (x - np.mean(x, axis=-1, keepdims=True)) / spread
""",
    "attention.feed_forward": """
def my_feed_forward(x, w):
    return dense(gelu(dense(x, w["expand"])), w["shrink"])
""",
    "attention.block": """
def my_block(x, w, heads, mask):
    fetched = self_attention(layer_norm(x, w["norm 1"][0], w["norm 1"][1]), w, heads, mask)
    return x + fetched + feed_forward(layer_norm(fetched + x, *w["norm 2"]), w)
""",
    "attention.transformer": """
def my_transformer(ids, model):
    table, mask = model["tokens"], causal_mask(len(ids[0]))
    x = model["positions"][np.arange(len(mask))] + table[ids, :]
    for number in range(len(model["blocks"])):
        x = block(x, model["blocks"][number], model["heads"], mask)
    return layer_norm(x, *model["norm"]) @ table.swapaxes(0, 1)
""",
}
LANGUAGE_MODEL = {
    "language_model.extend": """
def my_extend(ids, count, language_model, choose):
    while count > 0:
        ids, count = ids + [choose(language_model(np.array(ids)[None])[0][-1])], count - 1
    return ids
""",
    "language_model.chances_at": """
def my_chances_at(sums, temperature):
    powers = np.exp((sums - max(sums)) / temperature)
    return powers / powers.sum()
""",
    "language_model.head_shares": """
def my_head_shares(x, w, heads):
    q, k = [split_heads(dense(layer_norm(x, *w["norm 1"]), w[name]), heads)[0] for name in ("query", "key")]
    return np.array([attend(a, b, np.eye(len(a)), causal_mask(len(a))) for a, b in zip(q, k)])
""",
    "language_model.mark": """
def my_mark(sums, ids):
    places = range(len(ids) - 1)
    return [sums[i].argmax() == ids[i + 1] for i in places], [softmax(sums[i]).max() for i in places]
""",
    "language_model.leaning": """
def my_leaning(sums, first, second):
    return float(sums[0][-1][first] - sums[0][-1][second])
""",
}


def take_part(name, start, stop, folder, answers, monkeypatch):
    """The lesson without its code from the cell that holds `start` up to the one that holds `stop`."""
    lesson = nbformat.read(NOTEBOOKS / name, as_version=4)
    first, last = [[words in cell.source for cell in lesson.cells].index(True) for words in (start, stop)]
    lesson.cells[first:last] = [cell for cell in lesson.cells[first:last] if "exercise" in cell.metadata]
    nbformat.write(lesson, folder / name)
    monkeypatch.setattr(as_a_learner, "NOTEBOOKS", folder)
    return take_lesson(name[:2], folder, answers)


def test_an_answer_that_autograd_cannot_follow_is_refused_before_the_training():
    def my_split_heads(x, heads):
        return np.stack(np.split(x, heads, axis=2), axis=1)

    verdict = check("attention.split_heads", my_split_heads)
    assert verdict.status == "incorrect" and "autograd cannot follow this step" in verdict.message


def test_a_verdict_names_a_models_parts_and_does_not_print_its_weights():
    message = check("attention.block", lambda x, w, heads, mask: x).message
    assert "a dictionary with 'query', 'key'" in message and message.count("\n") < 25


def test_appending_to_the_callers_list_is_explained_as_a_list():
    def my_extend(ids, count, language_model, choose):
        for _ in range(count):
            ids.append(choose(language_model(np.array([ids]))[0, -1]))
        return ids

    assert "`ids = list(ids)`" in check("language_model.extend", my_extend).message


@pytest.mark.slow
@pytest.mark.models
def test_own_answers_give_the_stored_results_and_a_file_that_runs_distilgpt2(tmp_path, monkeypatch):
    run = take_part("18_attention.ipynb", "epochs = 4", "## Recap", tmp_path, ATTENTION, monkeypatch)
    assert differences(run) == []
    assert showing(run, "^^^").called == set(ATTENTION)

    long_runs = "For a test we take", "## Take it with you"
    *run, _ = take_part("19_language_model.ipynb", *long_runs, tmp_path, LANGUAGE_MODEL, monkeypatch)
    assert differences(run) == []
    assert showing(run, "at 0.7").called >= {*ATTENTION, "language_model.extend", "language_model.chances_at"}

    from nnlib.pretrained import model_folder

    source = (tmp_path / "my_network.py").read_text("utf-8")
    assert "class Value" not in source and "worked answer to attention" not in source
    program = (
        "import sys; sys.modules['nnlib'] = None; from my_network import *\n"
        "print(complete('The United States of', *load_distilgpt2(sys.argv[1]), count=1, temperature=0.1))"
    )
    command = [sys.executable, "-c", program, model_folder("distilbert/distilgpt2")]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "The United States of America\n"


@pytest.mark.models
@pytest.mark.extra
def test_the_worked_transformer_agrees_with_the_models_own_library():
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from nnlib.pretrained import load_gpt2

    model, tokenizer = load_gpt2(dtype=float)
    ids = tokenizer.encode("Größe, in 1813: it is a truth universally acknowledged.\n\nThat").ids
    with torch.no_grad():
        theirs = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")(
            torch.tensor([ids])
        )
    ours = find("attention.transformer").function()(np.array([ids]), model)
    assert np.abs(ours - theirs.logits.numpy()).max() < 1e-3
