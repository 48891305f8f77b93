"""For the lessons on texts, 17 and 20: a map of words, twin sentences, and splitting among copies."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import radius_neighbors_graph

from nnlib import plots
from nnlib._checks import Array
from nnlib.plots.colours import ACCENT

_TWINS = [
    ("it is good, not bad.", "it is bad, not good."),
    ("i would keep it and never return it.", "i would return it and never keep it."),
    ("this camera is better than my old one.", "my old camera is better than this one."),
    ("i expected a poor phone but got a great one.", "i expected a great phone but got a poor one."),
    ("it always works and never fails.", "it never works and always fails."),
    ("no problems, and lots of fun.", "no fun, and lots of problems."),
]


def twin_sentences() -> tuple[list[str], list[str]]:
    """Twelve made-up sentences and their classes: six of praise, each followed by its words as a complaint.

    A language model wrote and labelled them, before any classifier was tried on them.
    """
    return [text for pair in _TWINS for text in pair], ["positive", "negative"] * len(_TWINS)


def join_near_copies(texts: np.ndarray, groups: np.ndarray, limit: float) -> np.ndarray:
    """New numbers for the groups, so that texts with nearly the same words share one.

    Parameters
    ----------
    texts, groups : arrays
        Each text, and a number that its exact copies share.
    limit : float
        The cosine similarity of two tf-idf rows from which their texts are joined. Numbers, as of an order
        or a date, are not counted as words. With 1, nothing is joined.
    """
    if not 0 < limit <= 1:
        raise ValueError(f"the limit for copies must be above 0 and at most 1, such as 0.9, not {limit}.")
    if limit == 1:
        return groups
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    # Not MiniLM's rows: to it, any two texts with a long common opening, or in a strange script, are alike.
    words = TfidfVectorizer(token_pattern=r"\b(?!\d+\b)\w+").fit_transform(texts[firsts])
    with config_context(working_memory=64):  # megabytes
        near = radius_neighbors_graph(words, 1 - limit, metric="cosine")
    return connected_components(near)[1][group_of]


def deal(labels: np.ndarray, groups: np.ndarray, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Up to five folds, each as (positions to learn from, positions held out), as in lesson 11.

    A group stays together, and a class with a single group is never held out.
    """
    if len(set(labels)) < 2:
        raise ValueError("all the rows have one class. A classifier needs examples of at least two.")
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    by_class = [pd.unique(groups[shuffled[labels[shuffled] == name]]) for name in np.unique(labels)]
    order = list(dict.fromkeys(group for its in by_class if len(its) > 1 for group in its))
    if not order:
        raise ValueError("there are too few different rows to both learn and test. Add more of each class.")
    piles = [np.isin(groups, order[start::5]) for start in range(min(5, len(order)))]
    return [(np.flatnonzero(~pile), np.flatnonzero(pile)) for pile in piles]


def word_maps(tables: dict[str, Array], named: dict[str, int], *, title: str, alt: str) -> plots.Figure:
    """Embedding tables side by side, with a dot for each word.

    Parameters
    ----------
    tables : dict
        A heading for each table of shape (words, 2).
    named : dict
        The words to name in the last table, with their ids. They are marked in all.
    title, alt : str
        The finding, and what the picture shows for someone who cannot see it.
    """
    figure, axes = plots.panels(len(tables), share_x=True, share_y=True, size=(9, 4.8), title=title, alt=alt)
    for ax, (heading, table) in zip(axes, tables.items()):
        marked = table[list(named.values())]
        ax.scatter(table[:, 0], table[:, 1], s=5, color="silver")
        ax.scatter(marked[:, 0], marked[:, 1], s=18, color=ACCENT)
        ax.set(title=heading, xlabel="a word's first number")
    axes[0].set(ylabel="its second number")
    # The names stand in a column, in the order of their dots, so that none can cover another.
    upwards = sorted(named, key=lambda word: table[named[word], 1])
    line = dict(arrowstyle="-", color="grey", linewidth=0.6, relpos=(0, 0.5))
    for word, height in zip(upwards, np.linspace(0.03, 0.95, len(named))):
        ax.annotate(word, table[named[word]], (1.03, height), textcoords="axes fraction", arrowprops=line)
    return figure
