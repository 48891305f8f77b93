"""Exercises for lesson 11."""

import numpy as np
from numpy import array, nan

from nnlib.datasets import data_path
from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction


# pandas and scikit-learn are imported late, because the first check of any lesson loads this module.
def _inputs() -> int:
    from nnlib.classifier import Classifier

    rows = [[30, 1.6, "red", "yes"], [None, 1.7, "green", "no"], [50, 1.8, "blue", None]]
    return Classifier(random_state=0).fit(rows, ["a", "b", "b"]).network_.layer_structure[0]


def _next_penguin() -> str:
    from nnlib.classifier import Classifier
    from nnlib.tables import read_table

    table = read_table(data_path("penguins.csv"), label="species")
    inputs = np.column_stack([table.features["body_mass_g"], np.arange(len(table.features)) + 1])
    model = Classifier(random_state=0).fit(inputs, np.asarray(table.labels))
    return str(model.predict([[3700, 345]])[0]).lower()


def _random_gaps(rng: np.random.Generator) -> tuple:
    columns = rng.integers(1, 4)
    train, test = (rng.normal(0, 10, (rng.integers(*rows), columns)).round(1) for rows in [(3, 7), (1, 4)])
    train[1:][rng.random(train[1:].shape) < 0.3] = nan  # the first row keeps each column from being empty
    test[rng.random(test.shape) < 0.5] = nan
    return rng.permutation(train), test


def _random_words(rng: np.random.Generator) -> tuple:
    words = ["oak", "elm", "ash", "yew", "fir"]
    return rng.choice(words, rng.integers(1, 7)), rng.choice(words, rng.integers(1, 5))


def first_is_larger(rows: np.ndarray) -> np.ndarray:
    return np.where(rows[:, 0] > rows[:, -1], "yes", "no")


def second_word(rows: np.ndarray) -> np.ndarray:
    return rows[:, 1].copy()


def _random_shuffle(rng: np.random.Generator) -> tuple:
    count, columns = rng.integers(3, 9), rng.integers(2, 4)
    rows = rng.integers(0, 10, (count, columns)).astype(float)
    labels = np.where(rng.random(count) < 0.8, first_is_larger(rows), "yes")
    return first_is_larger, rows, labels, int(rng.integers(columns)), rng.permutation(count)


_GAPS = ["a gap in the training rows", "a gap in the test rows", "more than one column"]
_ROWS = array([[9.0, 1, 5], [1, 2, 4], [8, 3, 2], [2, 4, 7], [3, 5, 1]])
_LABELS = array(["yes", "no", "yes", "no", "no"])
_WORDS = array([["big", "red"], ["big", "blue"], ["small", "green"], ["small", "red"]])


def fill_gaps(train, test):
    """Return (filled_train, filled_test)."""
    middle = np.nanmedian(train, axis=0)
    return np.where(np.isnan(train), middle, train), np.where(np.isnan(test), middle, test)


def code_text(train, new):
    """train, new: arrays of words. Return the inputs for the new rows: (new rows, categories)."""
    categories = np.unique(train)
    return np.array([categories == word for word in new], dtype=float)


def accuracy_drop(predict, rows, labels, column, order):
    """rows: (rows, columns); labels and order: (rows,). Return one number."""
    shuffled = rows.copy()
    shuffled[:, column] = rows[order, column]
    before = np.mean(predict(rows) == labels)
    after = np.mean(predict(shuffled) == labels)
    return before - after


EXERCISES = [
    Coding(
        name="your_data.fill_gaps",
        title="fill the gaps",
        task="""
            `train` and `test` are arrays of shape (rows, features), with `nan` for a gap. Return both, with
            each gap replaced by the median of that column's known **training** values. Leave the arrays
            that you were given as they are. `np.isnan` finds gaps, and `np.nanmedian` passes over them.
        """,
        solution=fill_gaps,
        cases=[
            Case(array([[1.0, 10], [2, nan], [9, 30]]), array([[nan, 50], [4, nan]]), about=_GAPS),
            Case(array([[nan, 5], [3, 6], [4, 100], [20, nan]]), array([[8.0, nan], [nan, 1]]), about=_GAPS),
            Case(array([[-2.0, 0, 7], [9, 0, 1], [-8, 9, 3]]), array([[nan, nan, nan]]), about=_GAPS[1:]),
            Case(array([[1.0], [nan], [2], [9]]), array([[7.0], [8]]), about=_GAPS[0]),
            Case(array([[1.0], [3]]), array([[7.0]]), about="no gaps"),
        ],
        random_case=_random_gaps,
        mistakes=[
            Mistake(
                "np.isnan(test), middle",
                "np.isnan(test), np.nanmedian(test, axis=0)",
                "The test rows were filled with medians of their own. A single new row has none to offer: "
                "use those of the training rows.",
            ),
            Mistake(
                "np.nanmedian(train,",
                "np.nanmedian(np.vstack([train, test]),",
                "The test rows helped to set the medians. Measure the training rows alone.",
            ),
            Mistake(
                "np.nanmedian",
                "np.nanmean",
                "That is the mean, which one outlier can drag far away. Use the median.",
            ),
            Mistake(
                "np.nanmedian",
                "np.median",
                "`np.median` of a column with a gap is `nan`, so you filled gaps with gaps. "
                "Use `np.nanmedian`.",
            ),
            Mistake(
                "train, axis=0",
                "train",
                "You took one median for the whole table, but each column needs its own. Add `axis=0`.",
            ),
            Mistake(
                "np.isnan(train), middle, train), np.where(np.isnan(test)",
                "train == np.nan, middle, train), np.where(test == np.nan",
                "The gaps are all still there. `nan` equals nothing, not even itself, so `== np.nan` never "
                "finds one. Use `np.isnan`.",
            ),
            Mistake(
                "np.nanmedian(train, axis=0)",
                "0",
                "You filled the gaps with 0, which for a weight or an age is a wild outlier. Use the median.",
            ),
        ],
        hints=[
            "You need one number for each column, from `train`. It serves for both tables.",
            "`np.where(np.isnan(rows), middle, rows)` takes `middle` in the gaps, by broadcasting.",
        ],
        reasoning="Filling is like scaling: something is measured on the training rows, and then applied "
        "unchanged to all others. The median is a value that draws little attention to itself.",
    ),
    Prediction(
        name="your_data.inputs",
        title="count the inputs",
        task="""
            A table has four features: age, height, colour (red, green or blue) and member (yes or no). Some
            ages and some members are gaps. How many inputs does the network get?
        """,
        answer=_inputs,
        needs=["sklearn", "pandas"],
        mistakes={
            4: "That is the number of columns. A column of text becomes an input for each of its values.",
            5: "That is the number of inputs for the two text columns. Age and height need one each too.",
            6: "One input would be enough for yes or no, but the rule makes no exception: each gets its own.",
            8: "A gap gets no input of its own. In a column of text, it leaves all the inputs at 0.",
            9: "Gaps add no inputs. One in a measurement is filled, and one in text leaves all inputs at 0.",
        },
        hints=["A measurement is one input, with or without gaps.", "Colour has three values, member two."],
        reasoning="1 + 1 + 3 + 2 = 7. By the same rule, a column of a thousand different names would need a "
        "thousand inputs, each seen once, which is why such columns are left out.",
    ),
    Coding(
        name="your_data.code_text",
        title="mend the text coder",
        task="""
            This function should turn one column of text into one-hot rows, with an input for each training
            value in alphabetical order. A value that training never saw gets all zeros. It works on the
            training rows, yet the network's answers for new rows are nonsense. Mend it.
        """,
        solution=code_text,
        mend=True,
        cases=[
            Case(array(["red", "blue", "red"]), array(["red"]), about="a word that the new rows lack"),
            Case(array(["yes", "no"]), array(["no", "maybe", "yes"]), about="a word that training never saw"),
            Case(
                array(["north", "east", "west", "east"]),
                array(["west", "south", "north"]),
                about=["a word that the new rows lack", "a word that training never saw"],
            ),
            Case(array(["b", "a"]), array(["a", "b", "a"]), about="the same words in both"),
        ],
        random_case=_random_words,
        mistakes=[
            Mistake(
                "np.unique(train)",
                "np.unique(new)",
                "The categories come from the new rows, so an input no longer means what it did in training. "
                "Take them from `train`.",
            ),
            Mistake(
                "np.unique(train)",
                "np.unique(np.concatenate([train, new]))",
                "An unseen value now adds an input, for which the network has no weights. Take the "
                "categories from `train` alone.",
            ),
            Mistake(
                "np.unique(train)",
                "train",
                "You have an input for each training row. `np.unique` gives each value once, in order.",
            ),
        ],
        hints=["What does it return for a single new row, whatever the word?", "`train` is never used."],
        reasoning="The list of categories is learned in training, like the medians and the scaling, and is "
        "part of the model. That is why all of them are saved along with the weights.",
    ),
    Coding(
        name="your_data.accuracy_drop",
        title="shuffle a column",
        task="""
            `predict(rows)` gives one label per row. Return its accuracy on `rows`, minus its accuracy on a
            copy in which one column has been shuffled: there, column number `column` holds
            `rows[order, column]`, and the others are as they were. Accuracies run from 0 to 1. The cells may
            be numbers or words, and `rows` itself must not change.
        """,
        solution=accuracy_drop,
        cases=[
            Case(first_is_larger, _ROWS, _LABELS, 0, array([1, 2, 3, 0, 4]), about="a column that is used"),
            Case(first_is_larger, _ROWS, _LABELS, 1, array([1, 2, 3, 0, 4]), about="a column that is unused"),
            Case(first_is_larger, _ROWS, _LABELS, 2, array([0, 1, 2, 4, 3]), about="a column that is used"),
            Case(first_is_larger, _ROWS, _LABELS, 0, array([0, 4, 2, 3, 1]), about="a shuffle that helps"),
            Case(second_word, _WORDS, _WORDS[:, 1].copy(), 1, array([3, 2, 1, 0]), about="words"),
        ],
        random_case=_random_shuffle,
        mistakes=[
            Mistake(
                "before - after",
                "after - before",
                "The sign is the wrong way round. A column that matters should give a drop above 0.",
            ),
            Mistake(
                "shuffled[:, column] = rows[order, column]",
                "shuffled = rows[order]",
                "You shuffled whole rows, so every column lost touch with the labels. Move one column alone.",
            ),
            Mistake(
                "shuffled[:, column] = rows[order, column]",
                "shuffled[order, column] = rows[:, column]",
                "The order is applied backwards. Row `i` of the copy takes its value from row `order[i]`.",
            ),
            Mistake(
                "return before - after",
                "return after",
                "That is the accuracy after the shuffle. Return how far it fell.",
            ),
        ],
        hints=[
            "Start with `rows.copy()`, so that the caller's rows stay as they are.",
            "`shuffled[:, column]` is one column, and you can assign to it. "
            "`np.mean(predict(rows) == labels)` is an accuracy.",
        ],
        reasoning="Shuffling keeps the column's values and breaks their link with the rows. It needs no "
        "training and no look inside the model, so it works for any classifier.",
    ),
    Prediction(
        name="your_data.next_penguin",
        title="the next penguin",
        task="""
            The file lists the Adelies first, then the Gentoos, then the Chinstraps, and ends at number 344.
            Tomorrow we weigh an Adelie of a typical 3,700 grams, and give it the number 345. Which species
            will the model with the row number name? Give the word in quotes.
        """,
        answer=_next_penguin,
        needs=["sklearn", "pandas"],
        mistakes={
            "adelie": "That is the truth, but Adelies and Chinstraps weigh much the same. How did the model "
            "learn to tell those two apart?",
            "gentoo": "Gentoos are heavier, and their numbers lie in the middle of the file.",
        },
        hints=["The model has learned what each range of numbers means.", "Who had the numbers near 344?"],
        reasoning="Every high number in training belonged to a Chinstrap. The model learned the order of the "
        "file, which says nothing about the next bird.",
    ),
    Challenge(
        name="your_data.challenge",
        solution="""
            birds = read_table(nnlib.data_path("penguins.csv"), label="sex", ignore=["island", "year"])
            learn_rows, check_rows = deal(birds.labels, birds.groups, seed=0)[0]
            sexer = Classifier(random_state=0).fit(birds.features.iloc[learn_rows], birds.labels[learn_rows])

            checked, sexes = birds.features.iloc[check_rows], birds.labels[check_rows]
            commonest = Counter(birds.labels[learn_rows].tolist()).most_common(1)[0][0]
            print("model:   ", nnlib.score(sexes, sexer.predict(checked)))
            print("baseline:", nnlib.score(sexes, np.full(len(sexes), commonest)))

            order = np.random.default_rng(0).permutation(len(sexes))
            for column, name in enumerate(checked.columns):
                drop = accuracy_drop(sexer.predict, checked.to_numpy(), sexes, column, order)
                print(f"{name:20} {drop:6.1%}")
        """,
        reasoning="The three sentences might run like this. The model tells a penguin's sex from its species "
        "and four body measurements. It was right about roughly nine in ten of the birds that it had not "
        "seen (quote the count and the interval from your own run), where always naming the commoner sex "
        "gets about half. It has met only adults of three species near Palmer Station, and no bird whose "
        "sex the researchers could not settle, so it should not be trusted on chicks or on other species.",
    ),
]
