import json
import subprocess
import sys
from string import ascii_uppercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.content import MAX_TEXT_LENGTH, Content
from curation.question_files import FIELDS, read_questions
from stumper.errors import InputError
from stumper.tables import csv_lines

quick = settings(derandomize=True, database=None, deadline=None, max_examples=100)
CITIES = ["Rome", "Paris", "Oslo"]
WRITTEN = "Which?\n\nAnswer Choices:\nA. Rome\nB. Paris\nC. Oslo"


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")

    def write(*rows, suffix=".jsonl"):
        if suffix == ".csv":
            text = "".join(csv_lines(list(rows[0]), [row.values() for row in rows]))
        else:
            text = "\n".join(map(json.dumps, rows))
        path = folder / f"questions{suffix}"
        path.write_bytes(text.encode())
        return path

    return write


@pytest.fixture(scope="module")
def one(write):
    def one(columns=None, **row):
        [question] = read_questions(write({"question": "Which?"} | row), columns)
        return question.content

    return one


@pytest.fixture(scope="module")
def letters(write):
    def letters(choices, keys, columns=None, suffix=".jsonl"):
        rows = [{"question": "Which?", "choices": json.dumps(choices), "answer": k} for k in keys]
        questions = read_questions(write(*rows, suffix=suffix), columns)
        return "".join(question.content.answer for question in questions)

    return letters


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_an_export_imports_with_every_field(write, suffix):
    row = {
        "id": "007",
        "question": "-x = 1/2?",
        "image": "",
        "answer": "-1/2",
        "answer_type": "exactMatch",
        "author_name": "Zoë\xa0Li",
        "rationale": "None",
        "raw_subject": "Algebra",
        "category": "math",
        "alternatives": '["-0.50", "a|b"]',
        "tolerance": 0.01,
    }
    [question] = read_questions(write(row, suffix=suffix))
    assert (question.uid, question.author_name) == ("007", "Zoë Li")
    assert question.content == Content(
        text="-x = 1/2?",
        answer="-1/2",
        alternatives=("-0.50", "a|b"),
        tolerance=0.01,
        rationale="None",
        subject="Algebra",
        category="Math",
    )


@pytest.mark.parametrize(
    "names", ["PROBLEM,Final Answer", "Q,A", "questionText,correctAnswer", "input,target"]
)
def test_usual_column_names_are_recognised(write, names):
    row = dict(zip(names.split(","), ["Which?", "NA"], strict=True))
    [question] = read_questions(write(row, suffix=".csv"))
    assert (question.row, question.uid) == (2, "")
    assert question.content == Content(text="Which?", answer="NA")


def test_other_columns_can_be_mapped_or_left_out(one):
    columns = {"question": "Die Frage", "answer": "Lösung", "unit": ""}
    content = one(columns, die_frage="Was?", lösung=5, answer="no", unit="Optics")
    assert (content.text, content.answer) == ("Was?", "5")
    with pytest.raises(InputError, match='no field "colour"'):
        one({"colour": "answer"})
    with pytest.raises(InputError, match='no column "Bild"'):
        one({"image": "Bild"}, answer="5")


@pytest.mark.parametrize(
    ("row", "key", "rationale"),
    [
        ({"answer": "2 + 2\n#### 1,004"}, "1,004", "2 + 2"),
        ({"answer": "So.\nAnswer: 4"}, "4", "So."),
        ({"solution": r"So \boxed{\frac{1}{2}}."}, r"\frac{1}{2}", r"So \boxed{\frac{1}{2}}."),
        ({"answer": "4", "solution": ["One.", "Two."]}, "4", "One.\n\nTwo."),
        ({"answer": "C####", "explanation": "NONE"}, "C####", ""),
        ({"answer": False}, "False", ""),
        ({"answer": 0}, "0", ""),
        ({"answer": [[1, 2.0], [3]]}, "[[1, 2.0], [3]]", ""),
        ({"answer": "5", "unit": " km"}, "5 km", ""),
        ({"answer": "5", "unit": "nA"}, "5 nA", ""),
        ({"answer": "5", "unit": "Unit 3"}, "5", ""),
        ({"answer": "5 km", "unit": "km"}, "5 km", ""),
        ({"answer": "2.5", "unit": r"$10^3 \mathrm{J}$"}, r"$2.5 \times 10^3 \mathrm{J}$", ""),
    ],
)
def test_the_key_is_found(one, row, key, rationale):
    assert one(**row) == Content(text="Which?", answer=key, rationale=rationale)


def test_a_list_of_answers_is_a_key_and_its_alternatives(one):
    assert one(answers=CITIES).alternatives == ("Paris", "Oslo")
    assert one(answer="x", alternatives="|x|").alternatives == ("|x|",)
    assert one(answer="x", alternatives="P(a|b)").alternatives == ("P(a|b)",)


def test_a_passage_comes_before_its_question(one):
    assert one(passage="Two cities.", answer="Rome").text == "Two cities.\n\nWhich?"
    assert one(input="Two cities.", output="Rome").text == "Two cities.\n\nWhich?"


@pytest.mark.parametrize(
    "row",
    [
        *[{"options": CITIES, "answer": key} for key in ("B", "(b)", "B. Paris", "paris")],
        *[
            {"choices": choices, "answer": "B"}
            for choices in (
                "['Rome', 'Paris', 'Oslo']",
                "['Rome' 'Paris'\n 'Oslo']",
                "Rome | Paris | Oslo",
                "A) Rome\r\nB) Paris\r\nC) Oslo",
                {"B": "Paris", "A": "Rome", "C": "Oslo", "D": None},
            )
        ],
        {"choices": {"text": CITIES, "label": ["1", "2", "3"]}, "answerKey": "2"},
        {"A": "Rome", "B": "Paris", "C": "Oslo", "D": "", "answer": "B"},
        {"option 1": "Rome", "option 2": "Paris", "option 3": "Oslo", "correct": 2},
        {"options": CITIES, "answer_from_0": 1},
        {"question": WRITTEN, "answer": "B"},
        {"question": WRITTEN, "answer": "B", "answer_type": "multipleChoice"},
        {"question": WRITTEN, "answer": "B", "choices": CITIES},
    ],
)
def test_choices_are_found(one, row):
    assert one(**row) == Content(text="Which?", choices=tuple(CITIES), answer="B")


def test_wrong_answers_are_mixed_with_the_key_the_same_way_each_time(one):
    row = {"correct_answer": "Paris", "incorrect_answer_1": "Rome", "incorrect_answer_2": "Oslo"}
    contents = [one(question=f"Which {number}?", **row) for number in range(20)]
    assert {content.answer for content in contents} == set("ABC")
    assert {c.choices[ascii_uppercase.index(c.answer)] for c in contents} == {"Paris"}
    assert one(question="Which 0?", **row) == contents[0]


def test_an_exact_match_question_is_never_split(one):
    assert one(question=WRITTEN, answer="B", answer_type="exactMatch").text == WRITTEN


def test_choices_written_in_another_way_stay_in_the_text(one):
    content = one(question="A) Rome B) Paris", answer="B", answer_type="multipleChoice")
    assert content == Content(text="A) Rome B) Paris", answer="B")


@quick
@given(st.lists(st.sampled_from(["x", " ", "\n", "\nB. ", "\nC. ", "\nE. ", WRITTEN]), max_size=9))
def test_splitting_choices_loses_nothing(one, pieces):
    text = "".join(pieces[:4]) + WRITTEN + "".join(pieces[4:])
    content = one(question=text, answer="A", answer_type="multipleChoice")
    lines = map("{}. {}".format, ascii_uppercase, content.choices)
    assert content.text + "\n\nAnswer Choices:\n" + "\n".join(lines) == text


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
@pytest.mark.parametrize(
    ("choices", "keys", "expected"),
    [
        (CITIES, [1, 2, 0], "BCA"),
        (CITIES, [1, 2, 3], "ABC"),
        (["2", "1", "7"], [1, 2, 0, 0], "BCAA"),
        (["2", "1", "7"], [1, 2, 7], "BAC"),
        (["2", "1", "7"], ["1"], "B"),
        (["C", "N", "O"], ["C", "O"], "AC"),
        (["C", "N", "O"], ["C", "B"], "CB"),
    ],
)
def test_the_whole_file_settles_what_a_key_means(letters, choices, keys, expected, suffix):
    assert letters(choices, keys, suffix=suffix) == expected


@pytest.mark.parametrize(
    ("choices", "keys"),
    [
        (CITIES, [1, 2]),
        (CITIES, [0, 3]),
        (CITIES, ["A", 3]),
        (["2", "1", "7"], [1]),
        (["1", "2", "4"], ["3"]),
        (["C", "N", "O"], ["C"]),
    ],
)
def test_an_ambiguous_key_is_refused_until_it_is_mapped(letters, choices, keys):
    with pytest.raises(InputError, match=r"could mean choice . \(answer_"):
        letters(choices, keys)
    assert letters(choices, [1, 2], {"answer_from_1": "answer"}) == "AB"


@pytest.mark.parametrize(
    ("row", "subject", "category"),
    [
        ({"category": "Trivia", "subject": "Algebra"}, "Algebra", "Trivia"),
        ({"field": "EECS", "subfield": "Graph theory"}, "Graph theory", "Computer Science/AI"),
        ({"subject": "physical_chemistry"}, "physical_chemistry", "Chemistry"),
        ({"subject": "Statistical physics"}, "Statistical physics", "Physics"),
        ({"metadata": "{'topic': 'Art'}"}, "Art", "Humanities/Social Science"),
        ({"topic": "Chess"}, "Chess", "Other"),
    ],
)
def test_a_category_is_kept_or_derived(one, row, subject, category):
    content = one(answer="x", **row)
    assert (content.subject, content.category) == (subject, category)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"question": " "}, "question is missing"),
        ({"answer": None}, "answer is missing"),
        ({"question": "x" * (MAX_TEXT_LENGTH + 1)}, "longer than 100,000"),
        ({"subject": "x" * 201}, "longer than 200"),
        ({"question": "a\0"}, "NUL"),
        ({"choices": ["a", "\ud800"]}, "lone surrogate"),
        ({"question": {"en": "Which?"}}, "should be text"),
        ({"answer": CITIES}, "list of texts"),
        ({"answer": r"\boxed{1} or \boxed{2}"}, "several results"),
        ({"choices": CITIES}, "not among the choices"),
        ({"question": WRITTEN}, "not among the choices"),
        ({"answer_type": "multipleChoice"}, "no choice for its answer"),
        ({"choices": "Rome, Paris"}, "only one choice"),
        ({"choices": ["a", "", "c"]}, "Choice B is empty"),
        ({"choices": list(range(27))}, "more than 26"),
        ({"tolerance": 5}, "from 0 to 1"),
    ],
)
def test_a_bad_row_is_refused_with_its_cause(one, row, cause):
    with pytest.raises(InputError, match=f"^Row 1: .*{cause}"):
        one(**{"answer": "D"} | row)


def test_a_row_that_lost_its_key_does_not_take_its_solution_instead(write):
    row = {"question": "Which?", "solution": "Think."}
    with pytest.raises(InputError, match=r"^Row 2: The answer is missing"):
        list(read_questions(write(row | {"answer": "4"}, row)))


def test_good_rows_come_first_and_then_all_problems_together(write):
    row = {"id": 1, "question": "Which?", "answer": "x"}
    rows = []
    with pytest.raises(InputError) as refusal:
        rows.extend(q.row for q in read_questions(write(*[row] * 26, row | {"id": 2}, "broken")))
    lines = str(refusal.value).splitlines()
    assert rows == [1, 27]
    assert lines[0] == 'Row 2: The id "1" is already used in row 1.'
    assert lines[20:] == ["And 6 more."]


def test_a_file_without_questions_is_refused(write):
    with pytest.raises(InputError, match="empty"):
        list(read_questions(write()))
    with pytest.raises(InputError, match=r"Found: 'frage, antwort'.* map them"):
        list(read_questions(write({"frage": "Was?", "antwort": "5"}, suffix=".csv")))


CELLS = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | st.text("AB1 []{}'\",|$#\\\n\0\ud800"),
    lambda cell: (
        st.lists(cell, max_size=3)
        | st.dictionaries(st.sampled_from(["A", "text", "label", "bytes", "path", "topic"]), cell)
    ),
    max_leaves=5,
)


@settings(quick, max_examples=400)
@given(st.dictionaries(st.sampled_from(FIELDS), CELLS, max_size=3))
def test_any_row_is_refused_or_can_be_stored(one, row):
    try:
        content = one(**{"answer": "A"} | row)
    except InputError as error:
        assert b"\0" not in str(error).encode()
        return
    texts = [content.text, content.answer, content.rationale, content.subject, content.category]
    assert b"\0" not in "".join([*texts, *content.choices, *content.alternatives]).encode()
    assert content.text and content.answer
    assert not content.choices or content.answer in ascii_uppercase[: len(content.choices)]


def test_importing_the_reader_loads_no_heavy_library():
    code = "import sys, curation.question_files; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"PIL", "pyarrow", "openpyxl", "django"}.isdisjoint(loaded)
