"""A number can give a private question away too, and no planted word would show that."""

import re
from shutil import rmtree

from django.db.models import F

from grading.retrieval.models import QueryResult
from stumper.inference.models import Attempt, Call, Job
from tests.sealed.routes import ROUTES
from tests.sealed.site import overwrite
from tests.sealed.walking import Walker, methods_of

CSRF_TOKEN = re.compile(rb"\b[a-zA-Z0-9]{64}\b")


def everything_shown(site, who, urls):
    rmtree(site.folder / "cache", ignore_errors=True)  # Kept figures would hide a change.
    walker = Walker(site, who)
    answers = {url: walker.send("GET", url) for url in urls}
    return {url: [CSRF_TOKEN.sub(b"", data) for _, data in a.files] for url, a in answers.items()}


def change_all_but_the_totals():
    """Other questions are the right ones, and replies have other lengths and costs."""
    jobs = Job.objects.filter(run__release__is_private=True)
    secret = Attempt.objects.filter(job__in=jobs, problem__revision__sample=None)
    for job in jobs:
        attempts = list(secret.filter(job=job).exclude(correct=None).order_by("pk"))
        marks = [(each.correct, each.confidence) for each in attempts]
        for attempt, (correct, confidence) in zip(attempts, marks[1:] + marks[:1], strict=True):
            Attempt.objects.filter(pk=attempt.pk).update(correct=correct, confidence=confidence)
    more = {
        name: F(name) + 9000 for name in ("input_tokens", "completion_tokens", "cost", "seconds")
    }
    overwrite(Call.objects.filter(attempt__in=secret), **more)
    jobs.update(cost=F("cost") + 7, dearest_call=7)
    QueryResult.objects.filter(run__dataset__is_private=True).update(ndcg_at_10=0.123)


def test_a_researcher_is_shown_nothing_that_depends_on_one_private_question(site):
    listed = [t.format(**site.ids) for t, (readers, _) in ROUTES.items() if "researcher" in readers]
    urls = [url for url in listed if "GET" in methods_of(url) and "/exam/" in url]
    watched = {"researcher": urls, "organiser": [f"/b/exam/runs/{site.ids['private_run']}/"]}
    before = {who: everything_shown(site, who, urls) for who, urls in watched.items()}
    change_all_but_the_totals()
    changed = {
        who: [
            url for url, now in everything_shown(site, who, urls).items() if now != before[who][url]
        ]
        for who, urls in watched.items()
    }
    assert changed == {"researcher": [], "organiser": watched["organiser"]}
