import csv

from curation.actions.releases import show_sample
from curation.models import Assignment, Coauthor, Question
from grading.exposure.log import witnesses_of
from stumper.accounts.models import Role
from tests.factories import make_member
from tests.grading.lab import RIGHT, VAGUE, content_of


def seen(exam, uid=""):
    return {w.party.name: (len(w.questions), w.how) for w in witnesses_of(exam.private, uid)}


def test_the_log_names_each_provider_and_person(split, lab, contributor, reviewer, api_for):
    uid = f"q{split.secret[0]}"
    question = Question.objects.get(uid=uid)
    Assignment.objects.create(revision=question.current, reviewer=reviewer, round=1)
    Coauthor.objects.create(question=question, user=contributor, share=10)
    judge = lab.judge(usual=True)
    judge.endpoint.name = "Judges"
    judge.endpoint.save()
    split.run_privately(lab.answering([VAGUE if f"q{n}" == uid else RIGHT for n in range(24)]))
    assert seen(split) == {
        "Simulated": (12, ["Run: model"]),
        "Judges": (1, ["Judge: judge"]),
        lab.organiser.name: (12, ["Import"]),
        contributor.name: (1, ["Co-author"]),
        reviewer.name: (1, ["Reviewer"]),
    }
    other = f"q{split.secret[1]}"
    show_sample(actor=lab.organiser, release=split.private, uid=other)
    assert seen(split, other).keys() == {"Simulated", lab.organiser.name, "Every researcher"}
    exported = api_for(lab.organiser).get(lab.url("api-exposure-export"), {"q": uid})
    rows = list(csv.DictReader(content_of(exported).decode("utf-8-sig").splitlines()))
    assert len(rows) == 5 and {row["id"] for row in rows} == {uid}


def test_what_an_organiser_opens_or_takes_away_is_logged(split, lab, api_for):
    run = split.run_privately(split.model())
    question = Question.objects.get(uid=f"q{split.secret[0]}")
    split.write(split.secret[:2], wording=" Reworded.")
    later = split.private, split.seal("v2", 50).private_part
    split.private = later[0]
    for route, expected in (
        (("question", question.pk), (1, ["Page, API or command"])),
        (("api-question", question.pk), (1, ["Page, API or command"])),
        (("run-attempt", run.pk, run.job.attempts.first().pk), (1, ["Page, API or command"])),
        (("questions",), (12, ["Page, API or command"])),
        (("release", split.private.pk), (12, ["Page, API or command"])),
        (("questions-export",), (12, ["Export"])),
        (("release-export", split.private.pk), (12, ["Export"])),
        (("run-export", run.pk, "judged"), (12, ["Export"])),
        (("run-export", run.pk, "markdown"), None),
        (("private-sets",), None),
        (("exposure",), None),
    ):
        person = make_member(lab.benchmark, Role.ORGANISER)
        client = api_for(person)
        client.force_login(person)
        assert client.get(lab.url(*route)).status_code == 200
        assert seen(split).get(person.name) == expected, route


def test_a_researcher_has_seen_nothing_after_opening_every_page(split, lab, page):
    split.run_privately(split.model())
    for route in (("private-sets",), ("leaderboard",), ("release", split.private.pk)):
        assert page.get(lab.url(*route)).status_code == 200
    assert lab.researcher.name not in seen(split)


def test_a_command_that_prints_a_private_question_is_logged(split, administrator, stumper):
    run = split.run_privately(split.model())
    stumper(f"run show {run.pk}")
    assert administrator.name not in seen(split)
    stumper(f"run attempt {run.pk} {run.job.attempts.first().pk}")
    assert seen(split)[administrator.name] == (1, ["Page, API or command"])
    stumper(f"run attempts {run.pk}")
    assert seen(split)[administrator.name][0] == 12


def test_records_that_were_summed_up_earlier_give_the_same_log(split, reviewer, monkeypatch):
    def everything():
        return [(w.party, w.questions, w.how, w.first_at) for w in witnesses_of(split.private)]

    for name in "ab":
        split.run_privately(split.model(name))
        question = Question.objects.get(uid=f"q{split.secret[name == 'a']}")
        Assignment.objects.create(revision=question.current, reviewer=reviewer, round=1)
        monkeypatch.setattr("grading.exposure.tallies.STEPS", (10**9, 10**9))
        afresh = everything()
        for steps in ((1, 1), (10, 2), (10, 2)):
            monkeypatch.setattr("grading.exposure.tallies.STEPS", steps)
            assert everything() == afresh
    assert seen(split)[reviewer.name] == (2, ["Reviewer"])
