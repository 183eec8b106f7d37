"""Actions that start at the same moment. Use them in tests marked `transaction=True`."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from stumper.errors import InputError


def race(*actions):
    """Each action's result, or the InputError that refused it. Any other error is raised."""
    start = Barrier(len(actions))

    def run(action):
        try:
            connection.ensure_connection()
            start.wait(60)
            return action()
        except InputError as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(run, actions))


def successes(results):
    return [result for result in results if not isinstance(result, InputError)]
