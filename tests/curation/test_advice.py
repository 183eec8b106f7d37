import pytest

from curation.advice import advice_on

FIVE = ["a", "b", "c", "d", "e"]
SOUND = {
    "text": "How many?",
    "answer": "12",
    "choices": [],
    "rationale": "",
    "image": "",
    "image_description": "",
}


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"answer": "Yes."}, "guessed"),
        ({"answer": "false"}, "guessed"),
        ({"answer": "the quick brown fox " * 5}, "too long"),
        (
            {"text": "Did Noether prove it? Who did?", "answer": "noether"},
            "appears in the question",
        ),
        ({"text": "Show that it is $\\pi/3$.", "answer": "$\\pi/3$"}, "appears in the question"),
        ({"choices": FIVE[:4]}, "fewer than 5"),
        ({"choices": [*FIVE, "a."]}, "the same"),
        ({"text": "In the figure, find x."}, "no image"),
        ({"text": "Name the circuit shown."}, "no image"),
        ({"text": "See Fig. 2."}, "no image"),
        ({"image": "a.png"}, "Describe the image"),
        ({"text": "Find $\\frac{1}{2} of it."}, "\\frac is outside"),
        ({"rationale": "So \\(x = 2."}, "\\( is outside"),
    ],
)
def test_each_weakness_gets_its_advice(values, said):
    [advice] = advice_on(SOUND | values)
    assert said in advice


@pytest.mark.parametrize(
    "values",
    [
        {"text": "What is the order of the image of $f$?"},
        {"text": "What is the genus of the figure-eight knot?"},
        {"text": "Solve $x^2 = 4$ for $x > 0$.", "answer": "2"},
        {"text": "Add 1250 and 3.125.", "answer": "125"},
        {"text": "What does `\\newline` do in \\(\\LaTeX\\)? It costs $5."},
        {"choices": ["CO", "Co", "c", "d", "e"], "answer": "A"},
        {"answer": "$" + "\\alpha \\beta " * 9 + "$"},
        {"text": "In the figure, find x.", "image": "a.png", "image_description": "A triangle"},
    ],
)
def test_a_sound_question_gets_none(values):
    assert advice_on(SOUND | values) == []
