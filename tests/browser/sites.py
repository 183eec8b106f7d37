"""Real `stumper` servers for the browser to visit."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(*arguments, link, **environment):
    """Run a command that serves, and yield the first address it prints that matches `link`."""
    inherited = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-m", "stumper", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(
        command, env=inherited | environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield next(found[0] for line in process.stdout if (found := re.search(link, line)))
        finally:
            process.terminate()


def new_site(folder, **environment):
    """Yields its one-time link."""
    site = {"STUMPER_DATA_DIR": str(folder / "site"), "EMAIL_URL": f"filemail:///{folder}/mail"}
    return serving("serve", link=r"http\S+/setup/\S+", **site, **environment)
