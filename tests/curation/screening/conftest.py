import pytest

from curation.actions.screening import choose_models
from stumper.simulated import Wire
from tests.curation.screening.steps import ASKED
from tests.factories import make_model, make_question


@pytest.fixture
def replies(provider):
    """What each model says, by its id: a reply's text, or a whole response."""
    said = {}
    provider.options.answer = lambda model, _: said[model]
    provider.options.script = lambda r: w if isinstance(w := said.get(r["model"]), Wire) else None
    return said


@pytest.fixture
def model(provider, replies):
    def model(name, answer, **values):
        is_short = isinstance(answer, str) and len(answer) < 10
        replies[name] = f"Answer: {answer}\nConfidence: 80%" if is_short else answer
        return make_model(provider, model_id=name, **values)

    return model


@pytest.fixture
def seat(provider, model, benchmark, organiser):
    """Seats m0, m1, ... with these answers. `seeing`, `first` and `last` hold their numbers."""

    def seat(*answers, judge=True, seeing=(), first=(), last=(), **policy):
        panel = [model(f"m{n}", each, sees_images=n in seeing) for n, each in enumerate(answers)]
        choose_models(
            actor=organiser,
            benchmark=benchmark,
            panel=panel,
            judge=make_model(provider, model_id="judge") if judge else None,
            ask_first=[panel[n] for n in first],
            ask_last=[panel[n] for n in last],
            **policy,
        )
        return panel

    return seat


@pytest.fixture
def write(benchmark, contributor):
    return lambda **changes: make_question(benchmark, contributor, **ASKED | changes)
