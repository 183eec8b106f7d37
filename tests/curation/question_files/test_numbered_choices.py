"""Korean questions with numbered choices, from a file to the verdict."""

import csv

import pytest

from curation.question_files import read_questions
from stumper.judging import match, parse_boxed_reply

STEM = "$3 \\times 4$ 의 값은?"
LISTS = ["① 7 ② 12 ③ 34", "① 7\n② 12\n③ 34", "(1) 7|(2) 12|(3) 34", '["1. 7", "2. 12", "3. 34"]']


def verdicts(tmp_path, row):
    with (tmp_path / "수능.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([row.keys(), row.values()])
    (question,) = read_questions(tmp_path / "수능.csv")
    key, choices, text = question.content.answer, question.content.choices, question.content.text
    replies = [f"정답은 $\\boxed{{\\text{{{said}}}}}$입니다." for said in ("②", "2번", "③")]
    return [match(key, parse_boxed_reply(r).answer, choices, question=text) for r in replies]


@pytest.mark.parametrize("key", ["2", "②", "(2)", "2번"])
@pytest.mark.parametrize("listed", LISTS)
def test_numbered_choices_in_a_column_are_marked(tmp_path, listed, key):
    assert verdicts(tmp_path, {"문제": STEM, "선택지": listed, "정답": key}) == [True, True, False]


@pytest.mark.parametrize("key", ["2", "②"])
@pytest.mark.parametrize("kind", ["", "multiple choice"])
def test_numbered_choices_in_the_question_are_marked(tmp_path, kind, key):
    row = {"question": f"{STEM}\n{LISTS[0]}", "answer": key, "answer_type": kind}
    assert verdicts(tmp_path, row) == [True, True, False]
