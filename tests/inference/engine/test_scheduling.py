import pytest

from curation.actions.screening import choose_models, screen_question
from curation.models import Screening
from grading.reports import report_run
from stumper.images import clean_image
from stumper.inference.engine import stages
from stumper.inference.models import Call
from tests.factories import make_content, make_model, make_question, make_release, work
from tests.inference.engine.driving import always, asked, drive, state, tally
from tests.pictures import png

SCREENED = "What is 1000 + 1000?"
FIGURES = ("scored", "right", "rms_calibration_error", "rms_calibration_error_hle", "complete")


@pytest.fixture
def screen(benchmark, organiser, contributor):
    def screen(model, text=SCREENED):
        choose_models(actor=organiser, benchmark=benchmark, panel=[model], judge=None)
        question = make_question(benchmark, contributor, text=text, answer="1")
        screen_question(actor=contributor, question=question)

    return screen


def test_each_question_is_asked_once_for_each_repeat(start, provider):
    run = start(40, repeats=3)
    work()
    assert (state(run), tally(run)) == ("finished", {"scored": 120})
    assert (provider.stats["requests"], provider.stats["distinct_prompts"]) == (120, 40)


def test_faults_leave_the_figures_of_a_clean_run(
    start, benchmark, organiser, other_provider, short_waits
):
    release = make_release(benchmark, organiser, 300)
    options = other_provider.options
    options.fail_429, options.fail_500, options.drop = 0.1, 0.05, 0.02
    runs = start(release), start(release, make_model(other_provider, benchmark))
    work()
    clean, faulty = ({name: report_run(run)[name] for name in FIGURES} for run in runs)
    stats = other_provider.stats
    assert faulty == clean and clean["scored"] == stats["completed"] == 300
    assert stats["http_429"] and stats["http_500"] and stats["drops"]
    assert Call.objects.filter(attempt__job=runs[1].job).count() == stats["requests"]


def test_a_provider_that_allows_less_than_we_were_told_loses_nothing(start, provider):
    provider.options.max_concurrency, provider.options.latency = 16, 0.05
    run = start(400)
    drive(concurrency=128)
    assert tally(run) == {"scored": 400}
    assert 0 < provider.stats["http_429"] < 300


def test_concurrency_rises_by_itself(start, provider):
    start(400)

    def script(engine):
        yield lambda: provider.stats["completed"] >= 50
        provider.options.hold = always
        yield lambda: provider.active >= 64
        provider.options.hold = None

    provider.options.latency = 0.05
    drive(script)
    assert provider.stats["completed"] == 400


def test_a_slow_endpoint_holds_up_no_other(start, benchmark, provider, other_provider):
    provider.options.hold = always
    slow, quick = start(50), start(50, make_model(other_provider, benchmark))

    def script(engine):
        yield lambda: state(quick) == "finished"
        assert tally(slow) == {"pending": 50}
        provider.options.hold = None

    drive(script, concurrency=4)
    assert tally(slow) == tally(quick) == {"scored": 50}


def test_a_failing_endpoint_holds_up_no_other(start, benchmark, provider, other_provider):
    provider.options.fail_500 = 1
    failing, sound = start(50), start(50, make_model(other_provider, benchmark))

    def script(engine):
        yield lambda: state(sound) == "finished" and provider.stats["http_500"]
        assert tally(failing) == {"pending": 50}
        provider.options.fail_500 = 0

    drive(script, concurrency=4)
    assert tally(failing) == tally(sound) == {"scored": 50}


def test_judging_overlaps_with_asking(start, benchmark, provider):
    provider.options.hold = lambda request: asked(request) == "What is 19 + 7?"
    run = start(20, judge=make_model(provider, benchmark, "judge"), uses_rules=False)

    def script(engine):
        yield lambda: tally(run) == {"scored": 19, "pending": 1}
        provider.options.hold = None

    drive(script, concurrency=4)
    assert tally(run) == {"scored": 20}
    assert provider.stats["completed"] == 40


def test_an_image_is_read_only_when_its_call_starts(start, benchmark, provider, monkeypatch):
    read = []
    monkeypatch.setattr(stages, "read_data_uri", lambda name: read.append(name) or "data:,")
    provider.options.hold = always
    contents = [make_content(image=clean_image(png((n, 0, 0)))) for n in range(20)]
    start(contents, make_model(provider, benchmark, sees_images=True))

    def script(engine):
        yield lambda: provider.active == 4
        assert len(read) == 4
        provider.options.hold = None

    drive(script, concurrency=4)
    assert len(set(read)) == 20


def test_two_runs_share_an_endpoint(start, benchmark, provider):
    provider.options.latency = 0.01
    long = start(2000)
    short = start(20, make_model(provider, benchmark, "other", long.job.model.endpoint))

    def script(engine):
        yield lambda: state(short) == "finished"
        engine.stop()

    drive(script, concurrency=4)
    assert tally(short) == {"scored": 20}
    assert tally(long)["pending"] > 1000


@pytest.mark.parametrize("caps", [{}, {"max_in_flight": 4}])
def test_a_screening_takes_the_next_free_slot(start, screen, capped_model, provider, caps):
    provider.options.latency = 0.01
    model = capped_model(**caps)
    start(150, model)

    def script(engine):
        yield lambda: provider.stats["completed"] > 20
        provider.options.hold = always
        yield lambda: provider.active == 4
        screen(model)
        yield engine.later(2)
        sent, freed = len(provider.requests), provider.requests[-1]
        provider.options.hold = lambda request: request is not freed
        yield lambda: len(provider.requests) > sent
        assert asked(provider.requests[sent]) == SCREENED
        provider.options.hold = None

    drive(script, concurrency=4)
    assert Screening.objects.get().outcome == "stumped"


def test_a_run_leaves_the_tokens_that_a_waiting_screening_needs(
    start, screen, capped_model, provider
):
    model = capped_model(max_tokens=400, tokens_per_minute=4000)
    model.endpoint.grants.create(at="2999-01-01T00:00Z", requests=1, tokens=2000)
    screen(model, f"{SCREENED} {'Think. ' * 1000}")
    start([make_content()], model)

    def script(engine):
        yield engine.later()
        assert not provider.requests
        model.endpoint.grants.all().delete()

    drive(script)
    assert provider.stats["completed"] == 2


def test_a_screening_that_cannot_be_settled_stops_no_run(start, monkeypatch, caplog):
    monkeypatch.setattr("stumper.worker.settle_screenings", lambda: 1 / 0)
    run = start(5)
    work()
    assert tally(run) == {"scored": 5}
    assert "ZeroDivisionError" in caplog.text
