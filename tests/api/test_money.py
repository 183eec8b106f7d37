from django.core.files.uploadedfile import SimpleUploadedFile

from curation.models import State
from stumper.accounts.models import Role
from tests.factories import make_member, make_question


def test_prizes_go_from_a_plan_to_a_payment(api, benchmark, organiser, contributor):
    other = make_member(benchmark, Role.CONTRIBUTOR)
    first, second = (make_question(benchmark, who, State.ACCEPTED) for who in (other, contributor))
    call, winner = api(organiser), api(contributor)
    assert winner("GET", "statement/").json()["tiers"] == []
    assert call("PATCH", "prizes/plan/", {"tiers": [[1, 2.5]]}).status_code == 400
    call("PATCH", "prizes/plan/", {"tiers": [[1, 50_000], [1, 700]], "pool": None})

    stale = {"shown": call("GET", "prizes/award/").json()["fingerprint"]}
    call("POST", "prizes/ranking/", {"question_id": second.pk, "rank": 1})
    top = call("GET", "prizes/ranking/?page_size=1").json()
    rest = call("GET", top["next"]).json()
    assert [p["results"][0]["question_id"] for p in (top, rest)] == [second.pk, first.pk]
    assert (rest["next"], call("GET", rest["previous"]).json()["results"]) == (None, top["results"])
    assert call("POST", "prizes/award/", stale).status_code == 400
    call("POST", "prizes/award/", {"shown": call("GET", "prizes/award/").json()["fingerprint"]})

    [award] = winner("GET", "awards/").json()["results"]
    assert (award["amount"], award["owed"], award["state"]) == (50_000, 50_000, "awarded")
    assert api(other)("GET", f"awards/{award['id']}/").status_code == 404
    assert winner("POST", f"awards/{award['id']}/entries/", {"kind": "paid"}).status_code == 404
    call("POST", "awards/approve/", {"up_to_entry": award["last_entry"]})
    winner("PUT", "statement/payout-details/", {"method": "paypal", "recipient": "me@example.org"})
    batch = call("POST", "payouts/batches/", {"method": "paypal"}).json()
    assert (batch["size"], batch["total"]) == (1, 50_000)

    sent = call("GET", f"payouts/batches/{batch['id']}/export/").getvalue().decode().splitlines()
    file = SimpleUploadedFile("back.csv", f"{sent[0]}\n{sent[1][:-1]}paid,\n".encode())
    results = call("POST", "payouts/results/", {"file": file}, format="multipart").json()
    assert (results["outcomes"], winner("GET", "statement/").json()["paid"]) == ({"paid": 1}, 0)
    call("POST", f"payouts/results/{results['id']}/apply/")
    statement = winner("GET", "statement/").json()
    assert (statement["owed"], statement["paid"]) == (0, 50_000)
    kinds = [entry["kind"] for entry in winner("GET", "ledger/").json()["results"]]
    assert kinds == ["awarded", "approved", "batched", "paid"]

    [theirs] = call("GET", "awards/?state=awarded").json()["results"]
    entry = {"kind": "revoked", "note": "A copy"}
    assert call("POST", f"awards/{theirs['id']}/entries/", entry).json()["owed"] == 0

    # An award of one's own is no way round the second factor.
    benchmark.memberships.create(user=other, role=Role.ORGANISER)
    call("PATCH", "", {"requires_second_factor": True})
    assert [api(who)("GET", "awards/").status_code for who in (other, contributor)] == [403, 200]
