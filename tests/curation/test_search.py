import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from curation import search
from curation.actions.questions import revise_question
from curation.models.search import SearchEntry
from curation.views import reading
from stumper.operations.copying import copy_rows, sqlite_file
from stumper.operations.schema import migrate
from tests.factories import make_content, make_question

TEXTS = {
    "sheaf": "Compute the sheaf cohomology of $x^2 + y$ near 100% of points.",
    "wave": "Solve Schrödinger's equation for x = 2 AND 1000 wells.",
    "korean": "이 행렬의 고유값을 구하시오.",
    "japanese": "この行列の固有値をDNAで求めよ。",
    "russian": "Найдите Собственные значения.",
}


def found(benchmark, term):
    return set(search.matching(benchmark.questions.all(), term))


@pytest.mark.parametrize(
    ("term", "names"),
    [
        *(("COHOM", "sheaf"), ("points sheaf", "sheaf"), ("sheaf equation", ""), ("100", "sheaf")),
        *(("schrodinger", "wave"), ("собствен", "russian"), ("x", "sheaf wave")),
        *(("행렬", "korean"), ("유값을", "korean"), ("렬행", "")),
        *(("固有値", "japanese"), ("列", "japanese"), ("dna", "japanese")),
        *(("x^2", "sheaf"), ("%", "sheaf"), ("_", ""), ("AND", "wave"), ("sheaf OR wells", "")),
        *(("she*", ""), ("words:sheaf", ""), ("!sheaf", ""), ('"', ""), ("'", "wave")),
    ],
)
def test_a_search_finds_words_in_any_script_and_takes_signs_as_text(
    benchmark, contributor, term, names
):
    made = {name: make_question(benchmark, contributor, text=text) for name, text in TEXTS.items()}
    assert found(benchmark, term) == {made[name] for name in names.split()}


def test_a_search_covers_subject_tags_and_id_of_the_current_revision_only(benchmark, contributor):
    question = make_question(benchmark, contributor, text="A quokka?")
    assert found(benchmark, "quokka") == {question}
    content = make_content(text="A wombat?", subject="Zoology", tags={"exam": "수능"})
    revise_question(actor=contributor, question=question, content=content, based_on=1)
    assert found(benchmark, "quokka") == set()
    for term in ("wombat", "zoology", "수능", question.uid):
        assert found(benchmark, term) == {question}


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1, max_size=30))
def test_any_text_finds_the_question_that_holds_it(benchmark, contributor, text):
    question = make_question(benchmark, contributor, text=f"What is {text} here?")
    assert question in found(benchmark, text)


def test_the_page_shows_only_ones_own_matches_and_says_when_there_are_more(
    client, benchmark, contributor, organiser, monkeypatch
):
    monkeypatch.setattr(reading, "MOST_MATCHES", 2)
    own = [make_question(benchmark, contributor, text=f"Quokka {n}?") for n in range(3)]
    make_question(benchmark, organiser, text="Quokka of another?")
    client.force_login(contributor)
    page = client.get(reverse("questions", args=[benchmark.slug]), {"q": "quokka"})
    assert page.context["questions"] == [own[2], own[1]]
    assert "the 2 matches that changed last" in page.text


def test_the_worker_indexes_a_batch_at_a_time(benchmark, contributor, monkeypatch):
    monkeypatch.setattr(search, "BATCH", 2)
    for _ in range(3):
        make_question(benchmark, contributor)
    for indexed in (2, 3, 3):
        search.index_some_revisions()
        assert SearchEntry.objects.count() == indexed


@pytest.mark.django_db(transaction=True)
def test_the_index_survives_a_new_sites_tables_and_a_copy_there_and_back(
    benchmark, contributor, tmp_path, monkeypatch
):
    question = make_question(benchmark, contributor, text=TEXTS["korean"])
    search.index_revisions()
    with sqlite_file(tmp_path / "copy.sqlite3") as copy:
        monkeypatch.setattr(copy, "ensure_connection", lambda: copy.connection or copy.connect())
        migrate(copy)
        copy_rows(connection, copy)
        matches = copy.cursor().execute("SELECT rowid FROM curation_words('행렬')").fetchall()
        assert matches == [(question.current_id,)]
        copy_rows(copy, connection)
    assert found(benchmark, "행렬") == {question}


def test_a_search_takes_as_many_queries_for_many_matches_as_for_one(client, benchmark, organiser):
    client.force_login(organiser)
    counts = []
    for added in (1, 6):
        for _ in range(added):
            make_question(benchmark, organiser, text="A quokka?")
        with CaptureQueriesContext(connection) as queries:
            client.get(reverse("questions", args=[benchmark.slug]), {"q": "quokka"})
        counts.append(len(queries))
    assert counts[0] == counts[1]
