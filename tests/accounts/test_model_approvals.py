"""Endpoints are the administrator's, and secret questions go only where an organiser said."""

from functools import partial

import pytest
from django.core.exceptions import PermissionDenied

from curation.actions.screening import choose_models, screen_question
from curation.models import State
from stumper.errors import InputError
from stumper.inference.access import approved_models
from stumper.inference.actions.approvals import approve_models
from stumper.inference.actions.endpoints import (
    clean_base_url,
    model_for_command,
    save_endpoint,
    save_model,
    try_model,
)
from stumper.inference.models import Endpoint
from tests.factories import make_model, make_question, work


@pytest.fixture
def model(provider, benchmark, organiser):
    model = make_model(provider)
    choose_models(actor=organiser, benchmark=benchmark, panel=[model], judge=None)
    return model


def test_an_organiser_cannot_touch_endpoints_or_models(organiser, model):
    for action in (
        partial(save_endpoint, endpoint=model.endpoint),
        partial(save_model, model=model),
        partial(try_model, model=model),
    ):
        with pytest.raises(PermissionDenied):
            action(actor=organiser)


def test_only_an_organiser_approves_models(benchmark, model, researcher, outsider, administrator):
    for actor in (researcher, outsider, administrator):
        with pytest.raises(PermissionDenied):
            choose_models(actor=actor, benchmark=benchmark, panel=[], judge=None)
    assert list(approved_models(benchmark)) == [model]


@pytest.mark.parametrize(
    "url",
    [
        *("", "localhost:8000/v1", "ftp://localhost/v1", "http:///v1", "http://localhost:x/v1"),
        *("http://local host/v1", "http://me:key@localhost/v1", "http://localhost/v1?key=1"),
    ],
)
def test_a_base_url_that_is_malformed_or_holds_a_secret_is_refused(url):
    with pytest.raises(InputError, match="base URL"):
        clean_base_url(url)


def test_trying_a_model_sends_a_harmless_sum(provider, administrator):
    provider.options.accuracy = 1
    model = make_model(provider)
    model.endpoint.base_url = f" {provider.url}/chat/completions/ "
    assert save_endpoint(actor=administrator, endpoint=model.endpoint).base_url == provider.url

    job = try_model(actor=administrator, model=model)
    work()
    assert job.attempts.get().status == "right"
    assert "17 + 25" in str(provider.requests)


@pytest.mark.parametrize(("extra", "cause"), [([1], "JSON object"), ({"model": "x"}, "itself")])
def test_extra_parameters_cannot_replace_the_request(administrator, model, extra, cause):
    model.extra = extra
    with pytest.raises(InputError, match=cause):
        save_model(actor=administrator, model=model)


@pytest.mark.parametrize("search", [{"web_search": True}, {"extra": {"web_search_options": {}}}])
def test_web_search_needs_its_own_approval(provider, benchmark, organiser, search):
    models = [make_model(provider, **search)]
    approve = partial(approve_models, actor=organiser, benchmark=benchmark, models=models)
    with pytest.raises(InputError, match="searches the web"):
        approve(web_search=False)
    assert not approved_models(benchmark)

    approve(web_search=True)
    assert list(approved_models(benchmark)) == models


@pytest.mark.parametrize("change", ["model id", "extra", "address", "endpoint", "unlisted"])
def test_a_model_that_is_no_longer_the_approved_one_gets_not_even_a_queued_question(
    provider, benchmark, administrator, organiser, contributor, model, change
):
    question = make_question(benchmark, contributor)
    screen_question(actor=contributor, question=question)
    if change == "unlisted":
        choose_models(actor=organiser, benchmark=benchmark, panel=[], judge=None)
    elif change == "address":
        model.endpoint.base_url += "/elsewhere"
        save_endpoint(actor=administrator, endpoint=model.endpoint)
    else:
        if change == "endpoint":
            model.endpoint = Endpoint.objects.create(name="Other", base_url=provider.url)
        model.model_id += "-2" if change == "model id" else ""
        model.extra = {"store": True} if change == "extra" else {}
        save_model(actor=administrator, model=model)
    work()

    question.refresh_from_db()
    assert question.state == State.INCONCLUSIVE
    assert not approved_models(benchmark)
    assert not provider.stats["requests"]


def test_screening_will_not_start_while_a_panel_model_lacks_approval(
    benchmark, administrator, contributor, model
):
    model.temperature = 1
    save_model(actor=administrator, model=model)
    question = make_question(benchmark, contributor)
    with pytest.raises(InputError, match="approved"):
        screen_question(actor=contributor, question=question)
    assert benchmark.questions.get().state == State.DRAFT


def test_a_model_with_results_keeps_its_settings_but_can_be_renamed(
    benchmark, administrator, contributor, model
):
    screen_question(actor=contributor, question=make_question(benchmark, contributor))
    work()
    model.name, model.input_price = "Renamed", 3
    save_model(actor=administrator, model=model)
    assert [each.name for each in approved_models(benchmark)] == ["Renamed"]

    model.temperature = 1
    with pytest.raises(InputError, match="Stored results"):
        save_model(actor=administrator, model=model)
    model.endpoint.base_url += "/elsewhere"
    with pytest.raises(InputError, match="Stored results"):
        save_endpoint(actor=administrator, endpoint=model.endpoint)


def test_a_command_finds_its_own_model_again_and_never_the_sites(provider, administrator, model):
    def described(url=provider.url, **values):
        return model_for_command(
            actor=administrator,
            endpoint_values={"name": "Command", "base_url": url},
            model_values={"model_id": "sim", **values},
        )

    first = described()
    assert first != model
    assert described() == described(f"{provider.url}/") == first
    assert described(temperature=1) != first
