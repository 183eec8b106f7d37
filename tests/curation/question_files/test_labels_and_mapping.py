import json

import pytest

from curation.forms.importing import USES
from curation.question_files import FIELDS, Columns, read_questions
from stumper.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(row, columns=()):
        path = tmp_path / "set.jsonl"
        path.write_text(json.dumps({"question": "Q?", "answer": "x", **row}))
        [question] = read_questions(path, columns)
        return question.content

    return read


@pytest.mark.parametrize(
    ("row", "language", "tags"),
    [
        ({"Exam": "AIME", "Year": 2024, "level": "n/a"}, "", {"exam": "AIME", "year": "2024"}),
        ({"tags": '{"Paper": "007", "round": null}', "year": 1}, "", {"Paper": "007", "year": "1"}),
        ({"tags": ["dp", "graphs"]}, "", {"tags": "dp, graphs"}),
        ({"tags": [], "language": None}, "", {}),
        ({"lang": "pt_BR"}, "pt-BR", {}),
        ({"language": "ｅｎ.", "year": 2024.0}, "en", {"year": "2024"}),
        ({"language": "Korean"}, "ko", {}),
        ({"language": "Python"}, "", {"language": "Python"}),
    ],
)
def test_language_and_tags_are_read_as_people_write_them(read, row, language, tags):
    content = read(row)
    assert (content.language, content.tags) == (language, tags)


@pytest.mark.parametrize(
    ("tags", "reason"),
    [
        (dict.fromkeys(map(str, range(21)), "x"), "more than 20 tags"),
        ({"a": "\0"}, "NUL"),
        ({"a": {"b": 1}}, 'tag "a" should be text'),
    ],
)
def test_tags_that_cannot_be_kept_are_refused(read, tags, reason):
    with pytest.raises(InputError, match=reason):
        read({"tags": tags})


def test_several_columns_can_be_choices_tags_or_left_out(read):
    row = {"links": "y", "rechts": "x", "Quelle": "Euler", "year": "1", "topic": "Z"}
    chosen = [("choices", "links"), ("choices", "rechts"), ("tag", "Quelle"), ("ignore", "year")]
    columns = Columns([*chosen, ("ignore", "topic")])
    content = read(row, columns)
    assert (content.choices, content.answer) == (("y", "x"), "B")
    assert (content.tags, content.subject) == ({"quelle": "Euler"}, "")
    assert [columns.uses[name] for name in ("links", "rechts", "quelle")] == [
        *("choices", "choices", "tag")
    ]


def test_two_columns_cannot_both_be_the_question():
    with pytest.raises(InputError, match='Several columns are mapped to "question"'):
        Columns([("question", "a"), ("problem", "b")])


def test_every_field_can_be_chosen_in_the_browser():
    assert USES.keys() == set(FIELDS)
