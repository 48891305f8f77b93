"""Exercises for lesson 17."""

import numpy as np
from numpy import array

from nnlib.exercises import Case, Challenge, Coding, Mistake, Prediction

_WORDS = ["bad", "good", "it", "not", "works"]


def _random_text(rng):
    pieces = ["Good", "don't", "TV", "mp3", "4", "é", " ", " ", "  ", ",", "!", "-", "\n"]
    return ("".join(rng.choice(pieces, rng.integers(0, 9))),)


def _random_sentences(rng):
    return [rng.choice(_WORDS, rng.integers(0, 6)).tolist() for _ in range(rng.integers(1, 5))]


def _random_bags(rng):
    known = sorted(rng.choice(_WORDS, rng.integers(1, 5), replace=False).tolist())
    return _random_sentences(rng), {word: place for place, word in enumerate(known)}


def _random_counts(rng):
    words = rng.integers(1, 5)
    return tuple(rng.integers(0, 3, (rng.integers(1, 5), words)).astype(float) for _ in range(2))


def _random_lookup(rng):
    words, width, tokens = rng.integers(1, 5, 3)
    return rng.normal(size=(words, width)), rng.integers(0, words, tokens), rng.normal(size=(tokens, width))


def _random_similarities(rng):
    words, width = rng.integers(1, 5), rng.integers(2, 5)
    return rng.normal(size=(words, width)), rng.normal(size=width)


def tokenize(text):
    """text: a string. Return a list of its words."""
    kept = ""
    for character in text.lower().replace("'", "").replace("’", ""):
        kept += character if character.isalnum() else " "
    return kept.split()


def make_vocabulary(sentences, least):
    """sentences: a list of lists of tokens. Return a dictionary from each word to its id."""
    seen_in = {}
    for sentence in sentences:
        for word in set(sentence):
            seen_in[word] = seen_in.get(word, 0) + 1
    common = sorted(word for word in seen_in if seen_in[word] >= least)
    return {word: place for place, word in enumerate(common)}


def count_words(sentences, vocabulary):
    """sentences: a list of lists of tokens. Return (sentences, words)."""
    counts = np.zeros((len(sentences), len(vocabulary)))
    for row, sentence in enumerate(sentences):
        for word in sentence:
            if word in vocabulary:
                counts[row, vocabulary[word]] += 1
    return counts


def tf_idf(train_counts, counts):
    """train_counts: (training rows, words); counts: (rows, words). Return (rows, words)."""
    seen_in = (train_counts > 0).sum(axis=0)
    rarity = 1 + np.log((1 + len(train_counts)) / (1 + seen_in))
    weighted = counts * rarity
    lengths = np.sqrt((weighted**2).sum(axis=1, keepdims=True))
    return weighted / np.where(lengths == 0, 1, lengths)


def look_up_rule(table, ids, slope):
    """table: (words, width); ids: (tokens,); slope: (tokens, width). Return (words, width)."""
    for_table = np.zeros(table.shape)
    for place, word in enumerate(ids):
        for_table[word] += slope[place]
    return for_table


def similarities(table, row):
    """table: (rows, width); row: (width,). Return (rows,)."""
    lengths = np.sqrt((table**2).sum(axis=1))
    length = np.sqrt((row**2).sum())
    return table @ row / (lengths * length)


EXERCISES = [
    Coding(
        name="words.tokenize",
        title="cut a text into tokens",
        task="""
            Return the words of `text`, in order and in lower case. Drop each apostrophe, so that "don't"
            becomes `"dont"`. There are two kinds: the straight `'`, and the curly `’` that phones type, which
            you can copy from here. Any other character that is not a letter or a digit parts two words, as
            a space does.
        """,
        solution=tokenize,
        cases=[
            Case("it works", about="plain words"),
            Case("Good TV, good price!", about=["capitals", "punctuation"]),
            Case("don't buy it", about="an apostrophe"),
            Case("isn’t bad", about=["an apostrophe", "a curly apostrophe"]),
            Case("so-so...  fine\nat best", about=["punctuation", "words that no space parts"]),
            Case("mp3 2 stars", about="digits"),
            Case("café", about="an accent"),
            Case("", about="no words"),
        ],
        random_case=_random_text,
        mistakes=[
            Mistake(".lower()", "", 'Use lower case, or "Good" and "good" will be two different words.'),
            Mistake(""".replace("'", "")""", "", "An apostrophe has cut a word in two. Take them out first."),
            Mistake(
                'else " "',
                'else ""',
                'Dropping punctuation joins the words on either side, as in "so-so". Put a space there.',
            ),
            Mistake(""".replace("’", "")""", "", "The curly apostrophe `’` must be dropped too."),
            Mistake(
                'character if character.isalnum() else " "',
                'character if character.isalnum() or character == " " else ""',
                'You drop the punctuation, which makes one word of "so-so". Put a space in its place.',
            ),
            Mistake("isalnum", "isalpha", 'Digits belong to words too, as in "mp3". Use `isalnum`.'),
            Mistake(
                ".split()",
                '.split(" ")',
                "Two spaces in a row have given an empty token. Call `.split()` with nothing in brackets.",
            ),
        ],
        hints=[
            "Build a new string, one character at a time, and `.split()` it at the end.",
            """Use `.lower()` and `.replace`. Then keep a character if `.isalnum()`, or add " ".""",
        ],
        reasoning="Each of these choices throws something away. After this step, nothing can tell "
        '"GREAT!!!" from "great?".',
    ),
    Coding(
        name="words.vocabulary",
        title="a vocabulary",
        task="""
            Find the words that occur in at least `least` of the sentences. A sentence that repeats a word
            counts once for it: `set(sentence)` drops the repeats. Return a dictionary that numbers those
            words from 0, in the order that `sorted` gives, such as `{"bad": 0, "good": 1}`.
        """,
        solution=make_vocabulary,
        cases=[
            Case([["good", "bad"]], 1, about="one sentence"),
            Case([["not", "good"], ["good", "it", "works"], ["not", "good"]], 2, about="rare words"),
            Case([["bad", "bad", "it"], [], ["it", "works"]], 2, about=["rare words", "a repeated word"]),
            Case([["it", "works"], ["it", "works"], ["it"]], 3, about="rare words"),
        ],
        random_case=lambda rng: (_random_sentences(rng), int(rng.integers(1, 4))),
        mistakes=[
            Mistake("set(sentence)", "sentence", "A word that one sentence repeats has been counted twice."),
            Mistake(">= least", "> least", "A word in exactly `least` sentences belongs in it too."),
            Mistake(
                "enumerate(common)",
                "enumerate(common, 1)",
                "The ids will be positions in an array, so they start from 0.",
            ),
            Mistake(
                "enumerate(common)}",
                "enumerate(sorted(seen_in)) if word in common}",
                "The ids have gaps. Leave out the rare words first, and number those that remain.",
            ),
        ],
        hints=[
            "First count. `seen_in[word] = seen_in.get(word, 0) + 1` counts in a dictionary that starts "
            "empty. `Counter` from `collections` will do as well.",
            "Then sort the words whose count is large enough, and let `enumerate` number them.",
        ],
        reasoning="It is lesson 11's list of categories, with words for categories. The order means "
        "nothing, as long as every sentence is coded by the same one.",
    ),
    Coding(
        name="words.count",
        title="a bag of words",
        task="""
            Return an array with a row for each sentence and a column for each word of the vocabulary. It
            says how often that word occurs in that sentence. A word's column is its id. Pass over words
            that are not in the vocabulary.
        """,
        solution=count_words,
        cases=[
            Case([["good"]], {"bad": 0, "good": 1}, about="one word"),
            Case([["bad", "good"]], {"bad": 0, "good": 1}, about="the word whose id is 0"),
            Case([["not", "not", "good"], ["good"]], {"bad": 0, "good": 1, "not": 2}, about="a repeat"),
            Case([["so", "good"], [], ["so", "so"]], {"bad": 0, "good": 1}, about="an unknown word"),
        ],
        random_case=_random_bags,
        mistakes=[
            Mistake("+= 1", "= 1", "A word that occurs twice should count 2. Add to its count."),
            Mistake(
                "if word in vocabulary:",
                "if True:",
                "New sentences have words that the vocabulary lacks. Ask `if word in vocabulary` first.",
            ),
            Mistake(
                "if word in vocabulary:",
                "if vocabulary.get(word):",
                "The word with the id 0 is never counted, since `if` takes 0 for no. Ask with `in`.",
            ),
        ],
        hints=[
            "Start from `np.zeros((len(sentences), len(vocabulary)))`.",
            "For each known word of sentence number `row`, add 1 to `counts[row, vocabulary[word]]`.",
        ],
        reasoning="A bag is the sum of its words' one-hot rows. However long the sentence, the row has the "
        "same width, which is what a classifier needs.",
    ),
    Coding(
        name="words.tf_idf",
        title="tf-idf",
        task="""
            Work out each word's rarity from `train_counts`, by the formula above. Multiply `counts` by
            those, and divide each row by its length. A row of zeros has the length 0, and must stay a row
            of zeros: `np.where(lengths == 0, 1, lengths)` is safe to divide by.
        """,
        solution=tf_idf,
        cases=[
            Case(array([[1.0, 1]]), array([[3.0, 4]]), about="equally common words"),
            Case(array([[1.0, 1], [1, 0], [1, 0]]), array([[1.0, 1], [2, 1]]), about="a rarer word"),
            Case(array([[3.0, 1, 0], [0, 1, 0]]), array([[1.0, 2, 1]]), about=["a rarer word", "a repeat"]),
            Case(array([[1.0, 1], [1, 0]]), array([[0.0, 0], [0, 2], [1, 0]]), about="a row of zeros"),
        ],
        random_case=_random_counts,
        mistakes=[
            Mistake(
                "(train_counts > 0).sum",
                "train_counts.sum",
                "Count the sentences that hold a word, not its uses: add up `train_counts > 0`.",
            ),
            Mistake(
                "(train_counts > 0).sum(axis=0)\n    rarity = 1 + np.log((1 + len(train_counts))",
                "(counts > 0).sum(axis=0)\n    rarity = 1 + np.log((1 + len(counts))",
                "The rarities must come from the training rows, or a sentence's numbers would depend on "
                "which others arrived with it.",
            ),
            Mistake(
                "np.sqrt((weighted**2).sum(axis=1, keepdims=True))",
                "weighted.sum(axis=1, keepdims=True)",
                "That is each row's total. Its length is the square root of the sum of its squares.",
            ),
            Mistake(
                "np.where(lengths == 0, 1, lengths)",
                "lengths",
                "A sentence with no known word has the length 0, and 0 / 0 is `nan`. Divide that row by 1.",
            ),
        ],
        hints=[
            "`(train_counts > 0).sum(axis=0)` is the number of training sentences that hold each word.",
            "The lengths are `np.sqrt((weighted**2).sum(axis=1, keepdims=True))`, one for each row.",
        ],
        reasoning="It is a scaler for word counts, and like any scaler it is measured on the training rows "
        "and then applied to all.",
    ),
    Prediction(
        name="words.untouched",
        title="which rows get a slope?",
        task="""
            A table has 10 rows. We look up the ids `[4, 7, 4, 2]`, and work out an error from the result.
            How many of the table's rows are sure to have a slope of 0?
        """,
        answer=lambda: int((np.eye(10)[[4, 7, 4, 2]].sum(axis=0) == 0).sum()),
        mistakes={
            6: "There are four ids, but are they four different rows?",
            3: "Those are the rows that were used. How many were not?",
            0: "If you nudge a row that was never looked up, does the error move?",
        },
        hints=["A row can move the error only if it was looked up.", "Count the different ids."],
        reasoning="Only the rows 2, 4 and 7 were used, so the other 7 cannot move the error. Row 4 was used "
        "twice, and gets two shares.",
    ),
    Coding(
        name="words.look_up_rule",
        title="back through a look-up",
        task="""
            `slope` is the slope of the error for each number in `table[ids]`. Return the slope for each
            number in `table`. Each row of `slope` goes back to the row that it was copied from, and the
            shares of a row that was used twice add up. A loop over the ids is quick enough.
        """,
        solution=look_up_rule,
        cases=[
            Case(array([[1.0, 2], [3, 4]]), array([1]), array([[10.0, 20]]), about="one id"),
            Case(np.ones((3, 2)), array([2, 0]), array([[1.0, -2], [0.5, 4]]), about="several ids"),
            Case(
                np.ones((4, 2)),
                array([1, 3, 1]),
                array([[1.0, 2], [3, 4], [10, 20]]),
                about=["several ids", "an id that is used twice"],
            ),
        ],
        random_case=_random_lookup,
        mistakes=[
            Mistake(
                "+= slope",
                "= slope",
                "A row that was used twice has kept only its last share. Add them one at a time: even "
                "`result[ids] += slope` adds only once for an id that repeats.",
            ),
            Mistake(
                "np.zeros(table.shape)",
                "table.copy()",
                "Start from zeros. The table's own numbers play no part in its slopes.",
            ),
            Mistake(
                "slope[place]",
                "slope[word]",
                "`slope` has a row for each token, so pick its row by the place in `ids`, not by the id.",
            ),
        ],
        hints=[
            "Start from `np.zeros(table.shape)`, and write `for place, word in enumerate(ids)`.",
            "Add `slope[place]` to row number `word`.",
        ],
        reasoning="It is lesson 14's `inputs.T @ slope`, for one-hot inputs, without the multiplications by "
        "0. numpy's own name for this loop is `np.add.at(for_table, ids, slope)`.",
    ),
    Coding(
        name="words.similarities",
        title="cosine similarity",
        task="""
            Return the cosine similarity of `row` with each row of `table`: multiply the two number by
            number, add up, and divide by both their lengths. No row is all zeros.
        """,
        solution=similarities,
        cases=[
            Case(array([[1.0, 0], [0, 1], [-1, 0]]), array([1.0, 0]), about="lengths of 1"),
            Case(array([[6.0, 8], [4, 3], [-4, 3]]), array([3.0, 4]), about="other lengths"),
            Case(array([[0.1, -0.2, 0.2], [1, 0, 2]]), array([0.5, 0.1, -0.3]), about="other lengths"),
        ],
        random_case=_random_similarities,
        mistakes=[
            Mistake(" / (lengths * length)", "", "Long rows would win. Divide by both lengths."),
            Mistake("(lengths * length)", "lengths", "Divide by the length of `row` too."),
            Mistake(
                "(lengths * length)",
                "lengths * length",
                "`a / b * c` multiplies by `c`. Put the two lengths in brackets.",
            ),
            Mistake(
                "(table**2).sum(axis=1)",
                "(table**2).sum()",
                "That is one length for the whole table. Each row has its own, so sum along `axis=1`.",
            ),
        ],
        hints=[
            "`table @ row` multiplies and adds up, for every row of the table at once.",
            "The rows' lengths are `np.sqrt((table**2).sum(axis=1))`, and `row` has one of its own.",
        ],
        reasoning="It is a neuron's weighted sum, with the sizes taken out. A weighted sum is large when "
        "inputs and weights point the same way, and the next lesson builds on that.",
    ),
    Prediction(
        name="words.best_possible",
        title="the best that a bag can do",
        task="""
            There are six pairs, so twelve sentences. Suppose that we may use any classifier at all on their
            bags of words, and may even train it on these very sentences. What is the largest number of the
            twelve that it can get right?
        """,
        answer=lambda: 6,
        mistakes={
            12: "Count the words of both sentences of a pair. What does the classifier get to see?",
            0: "It gives both sentences of a pair the same answer. Can that be wrong for both?",
        },
        hints=["Write down the bag of each sentence of the first pair.", "Equal inputs get equal answers."],
        reasoning="The two sentences of a pair have the same bag, so they get the same answer, which is "
        "right for exactly one of them. That makes 6, whatever the classifier.",
    ),
    Challenge(
        name="words.challenge",
        solution="""
            def with_pairs(sentence):
                return sentence + [f"{first} {second}" for first, second in zip(sentence, sentence[1:])]


            longer_train = [with_pairs(sentence) for sentence in train_sentences]
            pair_vocabulary = make_vocabulary(longer_train, 2)
            pair_counts = count_words(longer_train, pair_vocabulary)


            def pair_features(texts):
                longer = [with_pairs(tokenize(text)) for text in texts]
                return tf_idf(pair_counts, count_words(longer, pair_vocabulary))


            by_pairs = LogisticRegression(C=10).fit(pair_features(train_texts), train_labels)
            pair_answers = by_pairs.predict(pair_features(test_texts))
            print(len(pair_vocabulary), "tokens;", nnlib.score(test_labels, pair_answers))
            print(nnlib.compare(test_labels, pair_answers, tf_idf_answers))
            print("twins:", nnlib.score(twin_labels, by_pairs.predict(pair_features(twins))))

            my_answer = len(pair_vocabulary)
        """,
        answer=4682,
        reasoning="The pairs make the vocabulary more than twice as large, and gain nothing that this test "
        "can see, on the reviews or on the twins. The twins' bags may now differ, but a pair is far rarer "
        "than its words, so most that matter were never met in training. And what the model learns of one "
        "pair tells it nothing about another. Counting longer pieces needs very much more text.",
    ),
]
