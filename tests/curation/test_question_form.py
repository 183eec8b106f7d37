import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from curation.forms.fields import Lines
from curation.forms.question import QuestionForm
from stumper.images import clean_image
from tests.factories import make_question
from tests.pictures import png

TYPED = {"text": "Which?", "answer": "A", "rationale": "So.", "subject": "Any", "category": "Math"}
SPECIES = ("A. thaliana", "B. subtilis", "C. elegans")


@pytest.mark.parametrize(
    ("choices", "answer", "stored", "key"),
    [
        ("A. red\r\n\r\nB. green", "(b)", ("red", "green"), "B"),
        ("red\ngreen", "green", ("red", "green"), "B"),
        ("B. subtilis\nE. coli", "a", ("B. subtilis", "E. coli"), "A"),
        ("if x:\n        y\nnone", "A", ("if x:\n    y", "none"), "A"),
        (list(SPECIES), "C", SPECIES, "C"),
        (["red", "    green"], "B", ("red", "green"), "B"),
    ],
)
def test_choices_are_read_as_their_author_meant(choices, answer, stored, key):
    form = QuestionForm(TYPED | {"choices": choices, "answer": answer})
    assert form.is_valid(), form.errors
    assert (form.content.choices, form.content.answer) == (stored, key)


@pytest.mark.parametrize(
    ("typed", "field", "cause"),
    [
        ({"choices": "only"}, "choices", "from 2 to 26"),
        ({"choices": "same\nsame"}, "choices", "the same"),
        ({"choices": ["a", "", "c", "d"], "answer": "C"}, "choices", "empty"),
        ({"choices": "red\ngreen", "answer": "C"}, "answer", "from A to B"),
        ({"choices": "red\ngreen", "alternatives": "B"}, "alternatives", "one right answer"),
        ({"choices": "red\ngreen", "answer": ""}, "answer", "which choice is right"),
        ({"tolerance": "nan"}, "tolerance", "number"),
        ({"rationale": " "}, "rationale", "required"),
        ({"tags": "2024"}, "tags", "a colon"),
        ({"tags": "a: 1\nA: 2"}, "tags", "same name"),
        ({"language": "English"}, "language", "code"),
    ],
)
def test_a_bad_question_is_refused_at_the_field_at_fault(typed, field, cause):
    assert cause in QuestionForm(TYPED | typed).errors[field][0]


def test_saving_the_editor_untouched_changes_no_choice(benchmark, contributor):
    revision = make_question(benchmark, contributor, choices=SPECIES, answer="A").current
    form = QuestionForm(TYPED | {"choices": Lines.joined(SPECIES)}, revision=revision)
    assert form.is_valid()
    assert form.content.choices == SPECIES


def test_an_image_outlives_a_form_error_but_cannot_be_had_by_its_name():
    image = clean_image(png())
    first = QuestionForm(TYPED | {"text": ""}, {"image": SimpleUploadedFile("a.png", png())})
    assert not first.is_valid()

    for kept, expected in ((first.kept["image"], image), (image.name, None)):
        again = QuestionForm(TYPED | {"kept_image": kept})
        assert again.is_valid()
        assert again.content.image == expected


@pytest.mark.parametrize(
    "tags", ["Exam: AIME: II\r\n\r\nyear:2024", {"exam": "AIME: II", "year": 2024}]
)
def test_tags_are_named(tags):
    form = QuestionForm(TYPED | {"tags": tags, "language": "pt-BR"})
    assert form.is_valid(), form.errors
    assert form.content.tags == {"exam": "AIME: II", "year": "2024"}


def test_an_imported_question_can_be_corrected_without_writing_a_rationale(benchmark, contributor):
    revision, bare = make_question(benchmark, contributor).current, {"rationale": "", "subject": ""}
    assert set(QuestionForm(TYPED | bare, revision=revision).errors) == set(bare)
    revision.question.author = None
    assert QuestionForm(TYPED | bare, revision=revision).is_valid()
