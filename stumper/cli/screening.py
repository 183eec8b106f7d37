"""`stumper screen`."""

import json
import time
from argparse import Namespace

from curation.actions.pools import screen_pool, steer_pool
from curation.actions.screening import settle_screenings
from curation.models.screening import PoolScreening
from curation.screening.pools import preview_pool, screenings_in, summary_of
from stumper.cli.acting import act_on
from stumper.cli.finding import find_approved_model
from stumper.cli.output import say
from stumper.plain_text import printable
from stumper.worker import SiteWorker

EXIT_UNFINISHED = 1


def screen(arguments: Namespace) -> int:
    actor, benchmark = act_on(arguments.benchmark)
    model = find_approved_model(benchmark, arguments.model) if arguments.model else None
    preview = preview_pool(benchmark, arguments.pool, model)
    forecast = f"{preview.questions:,} questions, for up to about ${preview.cost:,.2f}."
    if arguments.estimate:
        print(json.dumps(preview.figures) if arguments.json else forecast)
        return 0
    unfinished = benchmark.pool_screenings.exclude(status=PoolScreening.Status.FINISHED)
    if pool := unfinished.filter(pool=arguments.pool, policy=preview.plan).order_by("pk").last():
        say("Carrying on with the screening that was started before.")
        steer_pool(actor=actor, pool=pool, command="resume")
    else:
        say(forecast)
        pool = screen_pool(actor=actor, benchmark=benchmark, pool=arguments.pool, model=model)

    def is_under_way() -> bool:
        pool.refresh_from_db()
        is_running = pool.status == PoolScreening.Status.RUNNING
        return is_running or pool.screenings.filter(outcome="").exists()

    while is_under_way():
        if not settle_screenings():
            time.sleep(1)  # Contributors go first.
        # Other jobs may need keys that the site has and this shell lacks.
        worker = SiteWorker()
        worker.jobs = worker.jobs.filter(screenings__pool=pool)
        worker.run(until_idle=True)
    _report(pool, as_json=arguments.json)
    return 0 if pool.status == PoolScreening.Status.FINISHED else EXIT_UNFINISHED


def _report(pool: PoolScreening, *, as_json: bool) -> None:
    summary = summary_of(pool)
    solved = list(screenings_in(pool, "solved").values_list("revision__question__uid", flat=True))
    if as_json:
        print(json.dumps({**summary, "solved_uids": solved}))
        return
    say(
        "{done:,} of {questions:,} screened: {solved:,} solved, {stumped:,} stumped, "
        "{inconclusive:,} inconclusive. {notice}".format_map(summary)
    )
    for uid in solved:
        print(printable(uid))
