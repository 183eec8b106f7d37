"""Choosing the protocol on the site, for runs and for the panel."""

import pytest

from curation.actions.pools import screen_pool
from curation.actions.screening import choose_models
from curation.forms.screening import chosen_models
from curation.models import ModelPolicy, State
from curation.screening.plans import plan_of
from curation.screening.spending import Rates
from grading.estimates import estimate_run
from grading.leaderboard import leaderboard_of
from grading.models import Run
from stumper.errors import InputError
from stumper.inference.models import Job, Trace
from stumper.inference.protocols import ToolSettings
from tests.curation.screening.steps import screened
from tests.factories import make_model, make_question
from tests.grading.conftest import api_for  # noqa: F401
from tests.inference.tool.talks import BOXED, calls
from tests.inference.wire.scripts import PRICES

JSON = {"content_type": "application/json"}


@pytest.fixture
def post(api_for, talks, researcher):  # noqa: F811
    talks.seal()
    talks.approve(fenced_code=True)
    api, usual = api_for(researcher), {"release": talks.release.pk, "model": talks.model.pk}
    return lambda **values: api.post("/api/benchmarks/exam/runs/", usual | values, **JSON)


def test_the_api_starts_a_tool_run_with_its_limits_and_the_models_manner(post):
    started = post(protocol="python-tool", turns=2).json()
    wanted = ToolSettings(turns=2, fenced_code=True, returns_reasoning=False)
    assert started["tool_settings"] == wanted.as_json()
    assert post().json()["protocol"] == "hle"


def test_the_api_names_a_limit_that_is_out_of_range_or_would_be_ignored(post):
    assert post(turns=2).json()["fields"].keys() == {"protocol"}
    assert post(protocol="python-tool", turns=0).json()["fields"].keys() == {"turns"}
    assert not Run.objects.exists()


def test_the_leaderboard_never_ranks_the_protocols_together(talks, post):
    def board(prompt=""):
        found = leaderboard_of(talks.release, Run.objects.all(), prompt=prompt)
        return [(entry.run.job.protocol, entry.rank) for entry in found.entries]

    talks.hold(BOXED)
    assert board() == [("python-tool", 1)]
    post()
    talks.hold(BOXED)
    assert (board(), board("python-tool")) == ([("hle", 1)], [("python-tool", 1)])


def test_an_estimate_counts_every_turn_and_learns_only_from_the_same_protocol(talks):
    def estimate(tools=None):
        return estimate_run(talks.release, talks.model, 1, tools=tools)

    talks.start(calls(), calls(), BOXED)
    plain, with_tool = estimate(), estimate(ToolSettings())
    # The turns' 8,000 tokens are sent back three times on average, at a dollar each.
    assert with_tool.cost > plain.cost + 3 * 8000
    talks.work()
    assert estimate() == plain
    assert estimate(ToolSettings()).cost == talks.run.job.cost == 3 * 140


def test_a_panel_with_the_tool_screens_by_running_code(
    client, provider, benchmark, organiser, contributor
):
    model, checker = make_model(provider), make_model(provider, model_id="checker")
    values = {"panel": [model.pk], "key_checker": checker.pk, "attempts_per_model": 1}
    values |= {"protocol": "python-tool", "turns": 2, "choice_rule": "below_chance"}
    client.force_login(organiser)
    assert client.post("/b/exam/models/", values).status_code == 302
    assert benchmark.approvals.get(python_tool=True).model == model
    assert chosen_models(benchmark)["with_python"] == []

    outcomes = []
    for provider.options.accuracy in (1, 0):
        outcomes.append(screened(make_question(benchmark, contributor)))
    assert outcomes == [State.TOO_EASY, State.STUMPED]
    assert [trace.python_successes for trace in Trace.objects.all()] == [1, 1]
    jobs = Job.objects.order_by("pk")
    assert [job.tool_settings for job in jobs] == [ToolSettings(turns=2)] * 2 + [None]

    client.post("/b/exam/models/", values | {"protocol": "hle"})
    assert not benchmark.approvals.filter(python_tool=True).exists()


def test_a_model_that_never_stops_calling_has_not_been_stumped(
    provider, benchmark, organiser, contributor
):
    panel, tools = [make_model(provider)], ToolSettings(turns=1)
    choose_models(actor=organiser, benchmark=benchmark, panel=panel, judge=None, tools=tools)
    provider.options.script = lambda request: calls()
    assert screened(make_question(benchmark, contributor)) == State.INCONCLUSIVE


def test_screening_reserves_whole_conversations_and_pools_need_the_approval(
    provider, benchmark, organiser
):
    model, other = make_model(provider, **PRICES), make_model(provider, model_id="other")
    chosen = {"panel": [model], "for_runs": [other], "tools": ToolSettings(total_tokens=1000)}
    choose_models(actor=organiser, benchmark=benchmark, judge=None, **chosen)
    policy = ModelPolicy.of(benchmark)
    prompts, sent_back, completions = 7 * 1500, 3 * (1000 + 7 * 300), 2 * 1000
    assert Rates(policy).screening(plan_of(policy), 0) == prompts + sent_back + completions
    with pytest.raises(InputError, match="approved the Python tool for other"):
        screen_pool(actor=organiser, benchmark=benchmark, pool="accepted", model=other)
