"""Pages, the API and commands."""

import json

from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.actions.amendments import content_of, propose_correction
from curation.models import Correction, ErrorReport, Release, ReleaseItem, State
from stumper.cli import main
from tests.api.conftest import Api
from tests.factories import make_question, make_release

HOSTILE = "wombat <script>alert(1)</script>"
OWNERS, ORGANISER = {"author", "organiser"}, {"organiser"}
# Who finds each address. Anyone else gets a 404.


def propose(desk, question):
    change = {"content": content_of(question.current, answer="8"), "based_on": 1}
    return propose_correction(actor=desk.author, question=question, reason=HOSTILE, **change)


def test_readers_see_an_erratum_but_no_claim_of_anothers(desk, client):
    second = desk.reader()
    report = desk.report(evidence="wombat")
    desk.report(second, evidence="numbat")
    client.force_login(second)
    page = f"/b/exam/revisions/{desk.question.current_id}/"
    assert "Report an error" in client.get(page).text
    assert "Erratum" not in client.get(page).text
    desk.ruled(report)
    own = client.get(f"/b/exam/errata/{report.pk}/").text
    assert "numbat" in own and "wombat" not in own
    for address in (page, f"/b/exam/releases/{desk.release.pk}/"):
        assert "The sum is 8." in client.get(address).text
    [erratum] = Api(second)("GET", f"releases/{desk.release.pk}/errata/").json()["results"]
    assert (erratum["uid"], erratum["right_key"]) == (desk.question.uid, "8")


def test_a_report_on_a_private_question_is_as_secret_as_the_question(desk, client):
    question = make_question(desk.benchmark, desk.author, State.ACCEPTED, text="wombat")
    private = Release.objects.create(
        benchmark=desk.benchmark, name="p", is_private=True, size=1, sealed_by=desk.organiser
    )
    ReleaseItem.objects.create(release=private, revision=question.current)
    report = desk.ruled(desk.report(desk.organiser, question), text="wombat")
    api = Api(desk.researcher)
    sent = {"uid": question.uid, "kind": "other", "evidence": "A guess."}
    assert api("POST", "reports/", sent).status_code == 404
    assert api("GET", "reports/").json()["results"] == []
    assert api("GET", f"releases/{private.pk}/errata/").status_code == 404
    client.force_login(desk.researcher)
    for path in (f"errata/{report.pk}/", f"errata/new/{question.current_id}/"):
        assert client.get(f"/b/exam/{path}").status_code == 404
    assert "wombat" not in client.get(f"/b/exam/releases/{private.pk}/").text


def test_lists_take_the_same_queries_at_any_size(desk, client):
    client.force_login(desk.organiser)
    api, counts = Api(desk.organiser), []
    for _ in range(2):
        for question in (desk.released(), desk.released()):
            desk.ruled(desk.report(None, question))
            propose(desk, question)
        api("GET", "reports/")  # A token's first use is noted.
        with CaptureQueriesContext(connection) as queries:
            assert client.get("/b/exam/errata/?status=unremedied").status_code == 200
            for path in ("reports/", "proposals/", f"releases/{desk.release.pk}/errata/"):
                assert api("GET", path).json()["results"]
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_whole_way_through_the_pages(desk, client):
    def send(person, path, **data):
        client.force_login(person)
        return client.post(f"/b/exam/{path}", data)

    new = f"errata/new/{desk.question.current_id}/"
    refused = send(desk.researcher, new, kind="wrong_key", evidence="Kept.", proposed_key="7")
    assert "key already" in refused.text and "Kept." in refused.text
    send(desk.researcher, new, kind="wrong_key", evidence="I added.", proposed_key="8")
    page = f"errata/{ErrorReport.objects.get().pk}/"
    send(desk.author, page, position="agree")
    send(desk.reviewer, page, ruling="uphold", text="It is 8.", right_key="8")
    client.force_login(desk.organiser)
    path = f"questions/{desk.question.pk}/correct/"
    initial = client.get(f"/b/exam/{path}").context["form"].initial
    send(desk.organiser, path, **{name: initial[name] for name in ("answer", "reason", "revision")})
    amendment = desk.question.amendments.get()
    assert (amendment.revision.answer, amendment.reason) == ("8", "It is 8.")
    assert ErrorReport.objects.get().remedy == "Corrected"


def test_the_whole_way_through_the_api(desk):
    sent = {"uid": desk.question.uid, "kind": "wrong_key", "evidence": "So.", "proposed_key": "8"}
    made = Api(desk.researcher)("POST", "reports/", sent | {"release": desk.release.pk})
    path, author = f"reports/{made.json()['id']}", Api(desk.author)
    assert author("POST", f"{path}/answer/", {"position": "maybe"}).status_code == 400
    author("POST", f"{path}/answer/", {"position": "agree"})
    ruling = {"ruling": "uphold", "text": "Either.", "kind": "ambiguous"}
    ruled = Api(desk.reviewer)("POST", f"{path}/rule/", ruling).json()
    assert (ruled["status"], ruled["kind"], ruled["author_agrees"]) == ("upheld", "ambiguous", True)
    change = {"revision": 1, "reason": "Clearer.", "text": "In base ten?"}
    proposal = author("POST", f"questions/{desk.question.pk}/correct/", change)
    assert (proposal.status_code, proposal.json()["changed"]) == (202, ["Question"])
    now = Api(desk.organiser)("POST", f"proposals/{proposal.json()['id']}/approve/").json()
    assert (now["revision"], now["text"], now["answer"]) == (2, "In base ten?", "7")
    assert not Correction.objects.exists()


def test_the_whole_way_through_the_commands(desk, capsys, monkeypatch):
    monkeypatch.setattr("stumper.cli.site.open_site", lambda: None)
    monkeypatch.setattr("stumper.cli.tune_process", lambda: None)

    def errata(line, status=0):
        assert main(["errata", *line.split(), "--json"]) == status
        output, errors = capsys.readouterr()
        return errors if status else json.loads(output)

    question = make_release(desk.benchmark, desk.organiser, 1).items.get().revision.question
    report, which = desk.report(None, question), f"{question.uid} --benchmark exam"
    assert "Say what the key" in errata(f"uphold {report.pk} --reason So.", 2)
    assert errata(f"uphold {report.pk} --key 8 --reason So.")["status"] == "upheld"
    own = errata(f"report {which} --kind searchable --evidence Found.")["id"]
    assert errata(f"reject {own} --reason No.")["status"] == "rejected"
    unremedied = "list --benchmark exam --status unremedied"
    assert [each["id"] for each in errata(unremedied)["reports"]] == [report.pk]
    assert errata(f"correct {which} --key 8 --reason So.")["revision"] == 2
    assert errata(unremedied)["reports"] == []
    assert errata(f"retire {which} --reason Leaked.")["state"] == "retired"
    assert errata(f"reinstate {which} --reason Safe.")["state"] == "accepted"
    assert errata("check --benchmark exam") == {"models": 0, "raised": 0, "held_back": 0}
    assert "no question with the id" in errata("retire x --benchmark exam --reason So.", 2)
