"""Opening the data folder: set Django up, and create or migrate the database when needed."""

import os

import django
from django.conf import settings
from django.core.files import locks
from django.db import OperationalError, connection

from stumper.errors import InputError
from stumper.operations.schema import migrate


def open_site() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stumper.settings")
    django.setup()
    # Two first commands at once must not both create the tables.
    with (settings.DATA_DIR / "migration.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        try:
            migrate(connection)
        except OperationalError as error:
            raise InputError(f"Cannot use the database: {error}") from None
