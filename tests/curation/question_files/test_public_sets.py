import pytest

from curation.question_files import read_questions
from tests.shared import shared


@pytest.mark.parametrize(
    ("name", "questions", "with_choices", "with_images", "first_key"),
    [
        ("gsm8k/test.jsonl", 1319, 0, 0, "18"),
        ("theoremqa", 800, 0, 53, "11760"),
        ("mathv", 100, 54, 100, "6"),
        ("mmlu_pro", 1498, 1498, 0, "C"),
        ("simpleqa", 1000, 0, 0, "Michio Sugeno"),
        ("olymmath/OlymMATH-EN-HARD.jsonl", 100, 0, 0, "2625"),
        ("evouna/NQ.json", 1805, 0, 0, "Wilhelm Conrad Röntgen"),
    ],
)
def test_a_public_set_imports_as_it_is(name, questions, with_choices, with_images, first_key):
    contents = [question.content for question in read_questions(shared(f"data/{name}"))]
    assert len(contents) == questions
    assert sum(bool(content.choices) for content in contents) == with_choices
    assert sum(bool(content.image) for content in contents) == with_images
    assert contents[0].answer == first_key


def test_scibench_keeps_its_units_and_their_powers_of_ten():
    books = shared("data/scibench").glob("*.json")
    keys = [question.content.answer for book in books for question in read_questions(book)]
    assert len(keys) == 411
    assert sum(" " in key or key.endswith(("$", "%")) for key in keys) == 269
    assert sum(r"\times" in key for key in keys) == 33
