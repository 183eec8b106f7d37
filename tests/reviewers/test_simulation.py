import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.db import transaction
from django.db.models import QuerySet

from benchmarks.simulation.invariants import violations
from benchmarks.simulation.process import Call
from benchmarks.simulation.world import SECRET, World
from curation.models import Assignment, Question
from reviewers.models import Award, LedgerEntry, Review
from stumper.accounts.models import AuditEvent
from stumper.notices.models import Notice

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "review_simulation.py"


def test_the_script_reaches_the_prizes_and_leaves_a_real_site_alone(tmp_path):
    site = {"STUMPER_DATA_DIR": str(tmp_path / "site"), "DATABASE_URL": f"sqlite:///{tmp_path}/db"}
    command = [sys.executable, SCRIPT, "--questions", "30", "--seed", "1", "--json"]
    figures = json.loads(subprocess.check_output(command, env=os.environ | site, cwd=tmp_path))
    assert (figures["prizes"], figures["awarded"], figures["violations"]) == (2, 5500, 0)
    assert {figures["top_found_raw"], figures["top_found_corrected"]} <= {0, 1, 2}
    assert not list(tmp_path.iterdir())


@pytest.fixture
def world(db):
    world = World(questions=20, seed=1, lean=0.6)
    Call(world).run()
    return world


def test_the_invariants_notice_each_kind_of_damage(world):
    assert violations(world) == []
    winner = Award.objects.earliest("rank").question
    author = world.truths[winner.pk].authors[0]
    given = Assignment.objects.filter(revision=winner.current, round=1)
    one = given.filter(pk=given.first().pk)
    [colleague] = [r for r in world.reviewers[1] if r.affiliation == author.affiliation]
    damage = [
        ("never ended", one, {"status": "open"}),
        ("without the role", one, {"reviewer": author}),
        ("institution", one, {"reviewer": colleague}),
        ("scores that were given", Review.objects.all(), {"score": 1}),
        ("does not follow", Question.objects.exclude(state="accepted"), {"state": "accepted"}),
        ("without being accepted", Question.objects.all(), {"state": "rejected"}),
        ("does not end at", AuditEvent.objects.all(), {"kind": "lost"}),
        ("do not fill", Award.objects.all(), {"rank": 1}),
        ("ranked above", Award.objects.filter(rank=1), {"rank": 3}),
        ("not shared out", Award.objects.filter(rank=2), {"amount": 1}),
        ("overspent", LedgerEntry.objects.all(), {"owed": 10**7}),
        ("quotes", Notice.objects.all(), {"text": SECRET}),
    ]
    for complaint, rows, values in damage:
        with transaction.atomic():
            QuerySet.update(rows, **values)  # Permanent rows refuse their own update.
            assert complaint in " ".join(violations(world))
            transaction.set_rollback(True)

    world.conflicts.add((one.get().reviewer_id, author.pk))
    world.truths[winner.pk].reviews_needed = 0
    assert "declared conflict" in " ".join(violations(world))
    assert "scores in one round" in " ".join(violations(world))
