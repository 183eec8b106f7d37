"""Workers on many machines: `celery -A stumper.celery worker` and `celery -A stumper.celery beat`.

A message says only "there is work", and goes to every worker. The work itself is in the database.
"""

import logging
import os
import threading
from typing import Any

from celery import Celery
from celery.signals import worker_init, worker_shutting_down
from django.conf import settings
from kombu.common import Broadcast

from stumper.process import tune_process

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stumper.settings")

QUEUE = os.environ.get("STUMPER_QUEUE") or "stumper"  # Keeps apart sites that share a broker.
TASK = "stumper.work"
REMINDER_SECONDS = 5
everyone = Broadcast(QUEUE, routing_key=QUEUE)
# Redis broadcasts only on an exchange that the sender has declared, and only to a matching key.
route = {"queue": QUEUE, "exchange": QUEUE, "routing_key": QUEUE, "declare": [everyone.exchange]}
app = Celery("stumper", broker=settings.BROKER_URL)
app.conf.update(
    task_queues=[everyone],
    task_default_queue=QUEUE,
    task_routes={TASK: route},
    control_exchange=QUEUE,
    event_exchange=f"{QUEUE}.events",
    worker_hijack_root_logger=False,  # Its lines are JSON, like ours.
    task_ignore_result=True,
    task_publish_retry=False,
    # One engine drives hundreds of calls. The second thread discards messages while it is busy.
    worker_pool="threads",
    worker_concurrency=2,
    # After an outage, this has a task's thread use the consumer's connection, which can hang both.
    worker_enable_prefetch_count_reduction=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    beat_schedule={"work": {"task": TASK, "schedule": REMINDER_SECONDS}},
    beat_schedule_filename=str(settings.DATA_DIR / "beat-schedule"),
)
working, called, shutting_down = threading.Lock(), threading.Event(), threading.Event()


@app.task(name=TASK)
def work() -> None:
    # Django is set up only once the worker has started.
    from stumper.chores import CHORES
    from stumper.worker import SiteWorker

    called.set()  # An engine that is just running out of work must look again.
    while called.is_set() and not shutting_down.is_set() and working.acquire(blocking=False):
        try:
            called.clear()
            SiteWorker(lambda: not shutting_down.is_set(), CHORES).run(until_idle=True)
        finally:
            working.release()


def announce_work() -> None:
    # A page should not wait for a broker that is down.
    with app.connection_for_write(connect_timeout=2) as connection:
        connection.ensure_connection(max_retries=0)
        work.apply_async(connection=connection)


@worker_init.connect
def prepare_to_work(**details: Any) -> None:
    tune_process()
    logging.getLogger("httpx2").setLevel(logging.WARNING)  # Or each call is a line of the log.


@worker_shutting_down.connect
def stop_working(**details: Any) -> None:
    shutting_down.set()
