from stumper.settings import *  # noqa: F403
from stumper.settings import TEMPLATES

ROOT_URLCONF = "stumper.demo.urls"
LOGIN_URL = "demo"
TEMPLATES[0]["OPTIONS"]["context_processors"].append("stumper.demo.urls.banner")  # type: ignore[index]
# Cookies are shared between ports, and a real site may be running on this machine too.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "demo_session", "demo_csrf"
