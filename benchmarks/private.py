"""Time re-scoring, private totals and the exposure log on a site of many runs."""

from typing import Any

from benchmarks.results import site_of_runs, timed


def fix_keys(run: Any) -> None:
    """Seal a private release after the run's, with one key in a hundred changed."""
    from curation.actions.importing import import_questions
    from curation.actions.releases import release_of
    from curation.content import Content
    from curation.models import Release, Revision
    from curation.question_files import ImportedQuestion
    from stumper import bulk

    acting = {"actor": run.started_by, "benchmark": run.benchmark}
    revisions = Revision.objects.select_related("question").order_by("pk")
    fixed = [
        ImportedQuestion(1, r.question.uid, "", Content(text=r.text, answer="8", category="Math"))
        for r in list(revisions)[::100]
    ]
    import_questions(**acting, questions=fixed, update=True)
    current = run.benchmark.questions.order_by("pk").values_list("current", flat=True)
    later = release_of(**acting, revision_ids=list(current))
    rows = [(True, None, run.release_id), (True, run.release_id, later.pk)]
    bulk.update(Release, ["is_private", "previous"], rows)


def measure(run: Any) -> None:
    from django.test import Client

    from grading.rescoring.following import follow_corrections

    with timed("score every run again"):
        follow_corrections()
    run.started_by.is_active = True  # Nobody has claimed this site's administrator.
    run.started_by.save()
    client = Client(headers={"Host": "localhost"})
    client.force_login(run.started_by)
    client.get("/b/large/runs/import/")  # Loads the code.
    for page in (
        *("private/", "private/?again", "corrections/", "corrections/?again"),
        *("private/exposure/", "private/exposure/?q=7"),
    ):
        with timed(page):
            assert client.get(f"/b/large/runs/{page}").status_code == 200


def main() -> None:
    with site_of_runs(__doc__, 10_000) as run:
        fix_keys(run)
        measure(run)


if __name__ == "__main__":
    main()
