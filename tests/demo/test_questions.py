import re
from string import ascii_uppercase

import pytest

from curation.content import CATEGORIES
from stumper.demo.questions import FOLDER, load_questions
from stumper.markup import render_markdown

QUESTIONS = load_questions()
each_question = pytest.mark.parametrize("question", QUESTIONS, ids=lambda q: q.content.subject)


def test_the_questions_are_distinct_and_the_categories_take_turns():
    assert len({question.content.text for question in QUESTIONS}) == 44
    assert tuple(question.content.category for question in QUESTIONS[:32]) == CATEGORIES * 4


def test_every_figure_belongs_to_one_question_that_mentions_it():
    illustrated = [question.content for question in QUESTIONS if question.content.image]
    assert len({c.image.name for c in illustrated}) == len(list((FOLDER / "figures").iterdir()))
    assert all(content.image_description for content in illustrated)
    assert illustrated == [q.content for q in QUESTIONS if "the figure" in q.content.text.lower()]


@each_question
def test_a_question_has_a_key_and_distinct_wrong_answers(question):
    content = question.content
    answers = [content.answer, *content.alternatives, *(wrong for wrong, _ in question.mistakes)]
    assert len(question.mistakes) in (2, 3)
    assert len(set(answers)) == len(answers)
    if content.choices:
        assert len(set(content.choices)) == len(content.choices) >= 5
        assert set(answers) <= set(ascii_uppercase[: len(content.choices)])
    if content.tolerance:
        key = pytest.approx(float(content.answer), rel=content.tolerance)
        assert all(float(wrong) != key for wrong, _ in question.mistakes)


@each_question
def test_no_tex_is_left_outside_maths(question):
    content = question.content
    texts = [content.text, content.answer, content.rationale, question.feedback, *content.choices]
    for text in texts + [text for mistake in question.mistakes for text in mistake]:
        prose = re.sub(r'<span class="math[^<]*</span>', "", render_markdown(text))
        assert text.strip()
        assert not re.search(r"\\|\$(?!\d+[ ,])", prose)
