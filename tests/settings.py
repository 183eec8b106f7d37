"""The site's own settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="stumper-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
# A developer's own site, keys and services are never touched.
for _name in [*os.environ]:
    if _name.startswith(("STUMPER_", "OPENAI_", "CELERY_", "DATABASE_URL", "EMAIL_URL")):
        del os.environ[_name]
os.environ["STUMPER_DATA_DIR"] = _folder
if os.environ.get("TEST_DATABASE") == "postgres":
    os.environ["DATABASE_URL"] = os.environ["TEST_POSTGRES_URL"]

from stumper.settings import *  # noqa: E402, F403
from stumper.settings import DATABASES  # noqa: E402

os.environ.pop("DATABASE_URL", None)
# A file, not memory: threads must contend for it as they do on a real site.
_is_sqlite = "sqlite" in DATABASES["default"]["ENGINE"]
DATABASES["default"]["TEST"] = {
    "NAME": f"{_folder}/test.sqlite3" if _is_sqlite else f"stumper_test_{os.getpid()}"
}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
