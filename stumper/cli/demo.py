import os
from argparse import Namespace

from stumper.cli.site import open_site
from stumper.errors import InputError

# None of these may lead the demo, whose pages need no password, to a real site's data.
SITE_VARIABLES = (
    "DATABASE_URL",
    "CELERY_BROKER_URL",
    "EMAIL_URL",
    "STUMPER_URL",
    "STUMPER_SECRET_KEY",
    "STUMPER_OIDC_URL",
    "STUMPER_ORCID_CLIENT_ID",
)


def demo(arguments: Namespace) -> None:
    folder, marker = arguments.folder, arguments.folder / "is-demo"
    if not marker.exists() and folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} holds something other than a demo. Choose another --folder.")
    for name in SITE_VARIABLES:
        os.environ.pop(name, None)
    os.environ.update(STUMPER_DATA_DIR=str(folder), DJANGO_SETTINGS_MODULE="stumper.demo.settings")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    marker.touch()
    open_site()

    from stumper.cli.serving import serve_site
    from stumper.demo.seed import demo_site

    with demo_site():
        serve_site("127.0.0.1", arguments.port, lambda url: f"The demo is running at {url}/demo/")
