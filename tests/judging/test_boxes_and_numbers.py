import pytest

from stumper.judging import match, parse_boxed_reply
from stumper.judging.numbered import numbered_choices, without_numbers

KOREAN = "함수 $f(x)=x^2$ 에 대하여 $f(2)$ 의 값은? [3점]\n① 1 ② 2 ③ 4 ④ 12 ⑤ $\\frac{1}{2}$"


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (r"Answer: 3. No, it is $\boxed{\frac{\sqrt{2}}{2}}$.", r"\frac{\sqrt{2}}{2}"),
        ("First \\boxed{1}.\n\nAnswer: 2\n\nAfter the check: \\boxed{3}", "3"),
        (r"따라서 정답은 $\boxed{\text{③}}$입니다.", "③"),
        (r"정답: \boxed{\textbf{\text{3번}}}", "3번"),
        (r"所以答案是\boxed{\{1, 2\}}。", r"\{1, 2\}"),
        (r"الإجابة هي \boxed {42}", "42"),
        (r"\boxed{\boxed{7}}", "7"),
        (r"So \boxed{5}, in \boxed{} as asked.", "5"),
        (r"\boxed{5} <think>or \boxed{6}</think>", "5"),
        (r"$\boxed{3}$ 또는 $\boxed{4}$", "3 또는 4"),
        ("Answer: 9", "9"),
        (r"Perhaps \boxed{1}. No: \boxed{\frac{1}{2}", None),
        (r"Perhaps \boxed{1}. No: \boxed 2", None),
        ("모르겠습니다.", None),
    ],
)
def test_the_last_box_is_the_answer(reply, answer):
    assert parse_boxed_reply(reply).answer == answer


@pytest.mark.parametrize("key", ["4", "④", "(4)", "4번"])
@pytest.mark.parametrize(
    ("answers", "verdict"),
    [
        (
            ["4", "④", "➃", "(4)", "4)", "4번", "④번", r"\textcircled{4}", "④ 12", "12", "x = 12"],
            True,
        ),
        (["3", "③", "(3)", "3번", "③ 4", "Option 2", "0.5", "1003"], False),
        (["④ 13", "③ 또는 ④", "④, ⑤"], None),
    ],
)
def test_a_numbered_choice_is_named_in_any_of_its_ways(key, answers, verdict):
    assert {a: match(key, a, question=KOREAN) for a in answers} == dict.fromkeys(answers, verdict)


def test_a_number_that_is_one_choice_and_the_value_of_the_right_one_goes_to_the_judge():
    assert match("3", "4", question=KOREAN) is None


def test_a_key_that_is_a_value_accepts_the_number_of_its_choice():
    assert [match("12", answer, question=KOREAN) for answer in ("④", "③")] == [True, False]


def test_numbered_conditions_are_not_taken_for_choices():
    question = "How many of these are prime?\n(1) 4\n(2) 7\n(3) 11"
    assert [match("2", a, question=question) for a in ("2", "3", "7")] == [True, False, None]


def test_lettered_choices_may_be_named_by_number():
    cities, sums = ["부산", "서울", "대구"], ["10", "20", "30"]
    assert [match("B", a, cities) for a in ("②", "2번", "② 서울", "③")] == [True, True, True, False]
    assert [match("B", a, sums) for a in ("②", "2", "② 30")] == [True, None, None]


@pytest.mark.parametrize("labels", ["① ② ③", "(1) (2) (3)", "1) 2) 3)", "1. 2. 3."])
@pytest.mark.parametrize("gap", [" ", "\n"])
def test_numbered_choices_are_found_in_a_question(labels, gap):
    choices = ["1.5", "$f(2)$", "없다"]
    written = [f"{label} {choice}" for label, choice in zip(labels.split(), choices, strict=True)]
    assert numbered_choices(f"7. 값은?{gap}{gap.join(written)}") == choices
    assert without_numbers(written) == choices
    assert without_numbers(choices) is None
