"""From the editor and the importer to the database, and back out."""

import json
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from curation.actions.questions import revise_question
from curation.models import Question, Revision
from stumper.errors import InputError
from tests.factories import make_content, make_question
from tests.grading.lab import says

POSTS = """Id;Text;Label;Date;Variant of
1;Lovely day;0;31.12.2020;
2;Get out;1;01.02.2021;
3;Lit day;0;01.02.2024;1
4;Yeet out;1;05.03.2024;2
"""
TASK = ("--instruction", "Hateful?", "--classes", "1=hateful", "0=fine")


def test_an_author_dates_a_question_and_names_its_original(client, benchmark, contributor):
    original = make_question(benchmark, contributor)
    client.force_login(contributor)
    typed = {"text": "Q?", "answer": "1", "rationale": "So.", "subject": "S", "category": "Math"}
    typed |= {"about_date": "2024-03", "variant_of": original.uid}
    page = client.post(reverse("question-new", args=[benchmark.slug]), typed, follow=True)
    assert f"about 2024-03-01 · variant of {original.uid}" in page.text
    pk = Question.objects.latest("pk").pk
    assert (
        'value="2024-03-01"' in client.get(reverse("question-edit", args=[benchmark.slug, pk])).text
    )


def test_an_original_is_a_question_of_one_s_own_that_does_not_lead_back(
    benchmark, contributor, organiser
):
    first, hidden = make_question(benchmark, contributor), make_question(benchmark, organiser)
    second = make_question(benchmark, contributor, variant_of=first.uid)
    for uid, cause in [(hidden.uid, "none of your"), (second.uid, "or a variant of it")]:
        with pytest.raises(InputError, match=cause):
            content = make_content(variant_of=uid)
            revise_question(actor=contributor, question=first, content=content, based_on=1)


def test_the_import_preview_takes_a_label_task(client, benchmark, organiser):
    client.force_login(organiser)
    upload = {"file": SimpleUploadedFile("posts.csv", POSTS.encode())}
    url = client.post(reverse("questions-import", args=[benchmark.slug]), upload).url
    task = {"instruction": "Hateful?", "classes": "1=hateful\r\n0=fine"}
    page = client.post(url, task)
    assert "about 2021-02-01" in page.text
    client.post(url, {**task, "confirm": page.context["form"].fingerprint})
    assert [r.choices for r in Revision.objects.all()] == [["hateful", "fine"]] * 4


def test_a_dated_label_task_is_run_and_survives_an_export(stumper, provider, tmp_path):
    def model(body):
        is_known = "Get out" in str(body["messages"][-1]["content"])
        return says("Answer: hateful" if is_known else "Answer: B")

    provider.options.script = model
    (tmp_path / "posts.csv").write_text(POSTS)
    figures = stumper(f"eval posts.csv --model m --base-url {provider.url} --json", *TASK)
    assert (figures["scored"], figures["right"]) == (4, 3)
    [found] = stumper("drift --benchmark eval-posts --json")["models"]
    assert [*found["periods"]] == ["2020", "2021", "2024"] and found["flips"]["flip_rate"] == 50

    stumper("export --benchmark eval-posts --format jsonl --output out.jsonl")
    stumper("import out.jsonl --benchmark again")
    first, again = (
        list(Revision.objects.filter(question__benchmark__slug=slug).order_by("pk"))
        for slug in ("eval-posts", "again")
    )
    assert [r.content_hash for r in first] == [r.content_hash for r in again]
    assert (again[2].about_date, again[2].variant_of) == (date(2024, 2, 1), "1")

    later = {"question": "New?", "answer": "x", "variant_of": "4"}
    (tmp_path / "later.jsonl").write_text(json.dumps(later))
    assert stumper("import later.jsonl --benchmark again --json")["added"] == 1
    assert "Row 1: It is a variant" in stumper("import later.jsonl --benchmark other", status=2)
