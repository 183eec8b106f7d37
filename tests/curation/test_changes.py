from hypothesis import given
from hypothesis import strategies as st

from curation.actions.questions import revise_question
from curation.changes import changes_between, compare
from stumper.images import clean_image
from tests.factories import make_content, make_question
from tests.pictures import png


def side(pieces, left_out):
    return "".join(piece.text for piece in pieces if piece.kind != left_out)


@given(st.text("ab 字\n$"), st.text("ab 字\n$"), st.sampled_from([1, 3000]))
def test_a_comparison_holds_both_texts_whole(before, after, padding):
    before, after = "x " * padding + before, "x " * padding + after
    pieces = list(compare(before, after))
    assert (side(pieces, "added"), side(pieces, "removed")) == (before, after)


def test_only_what_changed_is_listed(benchmark, contributor):
    question = make_question(benchmark, contributor, text="Count the edges.", answer="4")
    first = question.current
    content = make_content(text="Count the faces.", answer="4", image=clean_image(png()))
    revise_question(actor=contributor, question=question, content=content, based_on=1)
    assert changes_between(first, question.current) == [
        (
            "Question",
            [("same", "Count the "), ("removed", "edges"), ("added", "faces"), ("same", ".")],
        ),
        ("Image", [("same", "Added.")]),
    ]
