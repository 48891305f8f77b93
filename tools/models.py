"""The lessons that download a model. It is fetched before they run, so that their outputs are the same."""

LESSONS_WITH_A_MODEL = "16_your_photos", "19_language_model", "20_your_texts"


def fetch_models() -> None:
    from nnlib.pretrained import MODELS, model_folder  # Not before conftest.py has set numpy's threads.

    for name in MODELS:
        model_folder(name)
