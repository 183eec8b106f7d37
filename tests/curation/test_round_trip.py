"""What is exported and imported again is the same questions."""

import json

from django.db import transaction
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from curation.actions.importing import import_questions
from curation.actions.questions import create_question
from curation.exports import question_lines
from curation.forms.question import QuestionForm
from curation.models import State
from curation.question_files import read_questions
from tests.factories import make_question

AWKWARD = (
    *("007", "1/2", "1e5", "NA", "None", "null", "nan", "-", "'=1", "[1, 2]", '["a"]', "a|b", "é"),
    *(
        "x #### 5",
        "\\boxed{3}",
        "Answer: 4",
        "A. b",
        "(B)",
        "\u2028",
        "\x85",
        "\r",
        "\n",
        "  ",
        "\t",
    ),
)
texts = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=3).map("".join).filter(str.strip)
typed = st.fixed_dictionaries(
    {"text": texts, "rationale": texts, "subject": texts, "category": st.just("Other")}
)
exact = st.fixed_dictionaries(
    {
        "answer": texts,
        "alternatives": st.lists(texts, max_size=2),
        "tolerance": st.sampled_from([None, 0, 1e-7, 0.5]),
    }
)
choice = st.fixed_dictionaries(
    {"answer": st.sampled_from("AB"), "choices": st.lists(texts, min_size=2, max_size=3)}
)


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(typed, exact | choice)
def test_whatever_a_contributor_can_write_survives(benchmark, organiser, tmp_path, typed, key):
    form = QuestionForm(typed | key)
    assume(form.is_valid())
    with transaction.atomic():
        create_question(actor=organiser, benchmark=benchmark, content=form.content)
        path = tmp_path / "export.jsonl"
        path.write_text("".join(question_lines(organiser, benchmark)))

        [read] = read_questions(path)
        assert read.content == form.content
        assert import_questions(actor=organiser, benchmark=benchmark, questions=[read]).unchanged
        transaction.set_rollback(True)


def test_an_export_has_drafts_but_not_what_has_left_the_benchmark(benchmark, organiser):
    for state in State:
        make_question(benchmark, organiser, state, text=state)
    exported = {json.loads(line)["question"] for line in question_lines(organiser, benchmark)}
    assert set(State) - exported == {"withdrawn", "rejected", "retired"}
