"""`stumper eval` and `stumper run`, as real commands."""

import json
import re
import shutil
import signal

import pytest

from benchmarks.engine.processes import wait_for
from benchmarks.engine.questions import write_sums
from benchmarks.engine.sites import Site
from stumper.simulated import Wire, simulated_provider
from stumper.simulated.sums import solve
from tests.inference.engine.driving import always, asked
from tests.shared import shared


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("migrated")) as site:
        assert site.start("stumper", "run", "list").finish().status == 0
    return site.folder / "data"


@pytest.fixture
def site(migrated, tmp_path):
    shutil.copytree(migrated, tmp_path / "data")
    with Site(tmp_path) as site:
        yield site


def report_of(process, status=0):
    finished = process.finish()
    assert finished.status == status, finished.errors
    assert "Traceback" not in finished.errors
    return json.loads(finished.output)


def steer(site, *arguments, **env):
    return site.start("stumper", "run", *arguments, "--json", **env)


def test_the_figures_are_right_and_the_same_command_again_asks_nothing(site, provider):
    file = write_sums(site.folder, 250)
    rows = [json.loads(line) for line in file.read_text().splitlines()]
    right = sum(f"Answer: {r['answer']}\n" in solve(r["question"], "sim", 0, 0.7) for r in rows)
    first, again = (report_of(site.evaluate(file, provider.url)) for _ in range(2))
    assert (first["scored"], first["right"], first["complete"]) == (250, right, True)
    assert first["accuracy"] == pytest.approx(right / 2.5)
    assert again == first
    assert provider.stats["requests"] == 250


def test_only_replies_to_the_same_request_are_reused(site, provider, tmp_path):
    file = write_sums(tmp_path, 10)

    def newly_asked(*options, url=provider.url):
        provider.reset()
        report = report_of(site.evaluate(file, url, *options))
        assert report["complete"]
        return provider.stats["requests"], report["right"]

    provider.options.accuracy = 1
    assert newly_asked("--max-samples", 4) == (4, 4)
    assert newly_asked("--repeats", 2) == (16, 20)
    assert newly_asked("--temperature", 0.5) == (10, 10)

    rows = [json.loads(line) for line in file.read_text().splitlines()]
    rows[0]["question"] += " Be brief."
    rows[1]["answer"] = "5"  # A new key needs a new verdict, but no new call.
    file.write_text("\n".join(map(json.dumps, rows)))
    assert newly_asked() == (1, 9)
    assert asked(provider.requests[0]).endswith("Be brief.")
    with simulated_provider(accuracy=0) as elsewhere:
        assert newly_asked(url=elsewhere.url) == (0, 0)


def test_two_copies_of_one_command_share_the_work(site, provider):
    provider.options.hold = always
    file = write_sums(site.folder, 100)
    copies = [site.evaluate(file, provider.url, "--concurrency", 5) for _ in range(2)]
    wait_for(lambda: provider.active == 10)
    provider.options.hold = None
    first, second = map(report_of, copies)
    assert first == second
    assert first["scored"] == provider.stats["requests"] == 100


@pytest.fixture
def part_way(site, provider):
    """A command that has had 20 of its 50 replies, and has 5 calls in flight."""
    provider.options.hold = lambda request: provider.requests.index(request) >= 20
    arguments = (write_sums(site.folder, 50), provider.url, "--concurrency", 5)
    command = site.evaluate(*arguments)
    wait_for(lambda: provider.stats["requests"] == 25)
    return command, lambda: site.evaluate(*arguments)


def test_ctrl_c_waits_for_the_calls_in_flight(part_way, provider):
    command, again = part_way
    command.popen.send_signal(signal.SIGINT)
    wait_for(lambda: "Waiting" in command.errors)
    provider.options.hold = None
    report = report_of(command, 130)
    assert (report["scored"], report["pending"], report["complete"]) == (25, 25, False)
    assert report_of(again())["scored"] == provider.stats["requests"] == 50


def test_a_second_ctrl_c_stops_at_once_and_keeps_what_has_arrived(part_way):
    command, _ = part_way
    command.popen.send_signal(signal.SIGINT)
    wait_for(lambda: "Waiting" in command.errors)
    command.popen.send_signal(signal.SIGINT)
    assert report_of(command, 130)["scored"] == 20


def test_after_kill_9_only_the_calls_in_flight_are_paid_for_again(part_way, site, provider):
    command, again = part_way
    wait_for(lambda: site.call("stored")["replies"] == 20)
    command.kill()
    provider.options.hold = None
    assert report_of(again())["complete"]
    assert site.call("stored") == {"replies": 50, "verdicts": 50, "scored": 50}
    assert provider.stats["repeated"] == 5


@pytest.mark.parametrize(("verb", "state"), [("pause", "paused"), ("cancel", "cancelled")])
def test_another_command_stops_a_run_and_resumes_it(part_way, site, provider, verb, state):
    command, _ = part_way
    assert report_of(steer(site, verb, 1))["state"] == state
    provider.options.hold = None
    assert report_of(command, 1)["pending"] > 0
    assert f"incomplete ({state})" in command.errors
    assert report_of(steer(site, "resume", 1))["scored"] == provider.stats["requests"] == 50


def test_a_wrong_key_scores_nothing_and_a_retry_with_the_right_one_completes(site, provider):
    provider.options.api_key = "the-right-key"
    file = write_sums(site.folder, 50)
    command = site.evaluate(file, provider.url, OPENAI_API_KEY="a-wrong-key")
    report = report_of(command, 1)
    assert (report["unscored"], report["accuracy"]) == (50, None)
    assert "refused the API key" in command.errors and "a-wrong-key" not in command.errors
    assert not report_of(steer(site, "show", 1), 1)["complete"]
    assert report_of(steer(site, "retry", 1, OPENAI_API_KEY="the-right-key"))["scored"] == 50


def test_a_dead_endpoint_is_named_and_scores_nothing(site):
    with simulated_provider() as gone:
        file = write_sums(site.folder, 50)
    command = site.evaluate(file, gone.url)
    assert report_of(command, 1)["unscored_reasons"] == {"transport": 50}
    assert "Could not connect to 127.0.0.1" in command.errors


def test_progress_says_what_fails_while_the_run_goes_on(site, provider):
    busy = Wire.error(503, "busy", "Try \x1b[2Jlater")
    provider.options.script = lambda request: provider.stats["requests"] == 1 and busy
    provider.options.hold = lambda request: provider.requests.index(request) >= 10
    command = site.evaluate(write_sums(site.folder, 20), provider.url, "--price", 0, 1000)
    wait_for(lambda: "10 of 20" in command.errors)
    provider.options.hold = None
    assert report_of(command)["scored"] == 20
    assert "A call failed. Provider or network error: HTTP 503: Try [2Jlater" in command.errors
    assert re.search(r"10 of 20, [\d.]+/s, \d+ s left, 1 failed calls, \$6\.", command.errors)


def test_an_estimate_calls_nothing_and_a_budget_stops_the_command(site, provider):
    priced = (write_sums(site.folder, 30), provider.url, "--price", 0, 1000, "--max-tokens", 1000)
    assert report_of(site.evaluate(*priced, "--estimate"))["cost"] == pytest.approx(30)
    assert provider.stats["requests"] == 0
    command = site.evaluate(*priced, "--budget", 5)
    assert 4 < report_of(command, 1)["cost"] <= 5
    assert "budget was reached" in command.errors
    assert report_of(steer(site, "resume", 1, "--budget", 50))["complete"]
    assert provider.stats["requests"] == 30


def test_an_unknown_run_is_a_clear_error(site):
    finished = steer(site, "resume", 7).finish()
    assert finished.status == 2
    assert "no run 7" in finished.errors


def test_gsm8k_runs_as_it_is(site, provider):
    file = shared("data/gsm8k/test.jsonl")
    rows = [json.loads(line) for line in file.read_text().splitlines()[:60]]
    keys = {row["question"].strip(): row["answer"].rpartition("#### ")[2] for row in rows[:45]}
    provider.options.answer = lambda model, text: f"Answer: {keys.get(text, -1)}\nConfidence: 75%"
    report = report_of(site.evaluate(file, provider.url, "--max-samples", 60))
    assert (report["questions"], report["scored"], report["right"]) == (60, 60, 45)
    assert report["rms_calibration_error"] == pytest.approx(0)


def test_theoremqa_runs_as_it_is_with_its_images(site, provider):
    file = shared("data/theoremqa/theoremqa_test.json")
    rows = json.loads(file.read_text())[:150]
    keys = {row["Question"].strip(): row["Answer"] for row in rows}
    provider.options.answer = lambda model, text: f"Answer: {keys[text]}\nConfidence: 90%"
    report = report_of(site.evaluate(file, provider.url, "--max-samples", 150, "--judge", "judge"))
    assert (report["questions"], report["right"]) == (150, 150)
    images = [asked(r)[1]["image_url"]["url"] for r in provider.requests if type(asked(r)) is list]
    assert len(images) == sum(bool(row["Picture"]) for row in rows) > 0
    assert all(url.startswith(("data:image/png;", "data:image/jpeg;")) for url in images)
