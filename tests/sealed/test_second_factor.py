import pytest

from stumper.accounts.actions.benchmarks import update_benchmark
from stumper.accounts.models import Role
from tests.factories import make_member
from tests.reviewers.paying import finalise, make_accepted


@pytest.mark.parametrize("page", ["prizes/", "prizes/ledger/", "prizes/statement/"])
def test_an_award_is_no_way_round_the_second_factor(client, benchmark, organiser, page):
    winner = make_member(benchmark, Role.ORGANISER)
    make_accepted(benchmark, winner)
    assert finalise(organiser, benchmark)
    update_benchmark(actor=organiser, benchmark=benchmark, requires_second_factor=True)
    client.force_login(winner)
    assert client.get(f"/b/exam/{page}")["Location"] == "/accounts/2fa/"
