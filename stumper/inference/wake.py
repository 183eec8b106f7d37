from django.conf import settings
from django.db import transaction


def wake_workers() -> None:
    """Tell Celery's workers that there is work. The embedded worker looks for itself."""
    if settings.BROKER_URL:
        from stumper.celery import announce_work

        # The rows are the record: if this message is lost, beat sends another.
        transaction.on_commit(announce_work, robust=True)
