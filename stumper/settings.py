"""Settings. Everything that a site may change comes from the environment: see docs/running.md."""

from pathlib import Path
from urllib.parse import urlsplit

import environ

from stumper.accounts.outside_sign_in import providers_from
from stumper.data_folder import data_folder, secret_key
from stumper.operations.logs import without_address

env = environ.Env()
PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = data_folder()

DEBUG = False
SECRET_KEY = env.str("STUMPER_SECRET_KEY", "") or secret_key(DATA_DIR)

SITE_URL = env.str("STUMPER_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# We never speak HTTPS ourselves, so such a site has a proxy. All its visitors come from there.
PROXIES = env.int("STUMPER_PROXIES", 1 if SITE_URL.startswith("https:") else 0)
SOCIALACCOUNT_PROVIDERS = providers_from(env)

INSTALLED_APPS = [
    "stumper.accounts",
    "stumper.notices",
    "stumper.inference",
    "stumper.operations",
    "curation",
    "reviewers",
    "grading",
    "grading.retrieval",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    *(f"allauth.socialaccount.providers.{name}" for name in SOCIALACCOUNT_PROVIDERS),
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "stumper.operations.logs.log_requests",
    "stumper.web.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "grading.exposure.watching.record_sightings",
]
ROOT_URLCONF = "stumper.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "stumper.filters", "stumper.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATIC_ROOT = PACKAGE_DIR / "static"
MEDIA_ROOT = DATA_DIR / "images"
FILE_UPLOAD_PERMISSIONS = 0o600
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

if env.str("DATABASE_URL", ""):
    database = env.db_url("DATABASE_URL")
else:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "stumper.sqlite3"}
if "sqlite" in database["ENGINE"]:
    # Taking the write lock at BEGIN makes writers queue up instead of failing part way.
    database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL",
    }
DATABASES = {"default": {**database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "stumper.accounts.adapter.AccountAdapter"
ACCOUNT_SIGNUP_FORM_CLASS = "stumper.accounts.forms.SignupDetailsForm"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Stumper] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_NOTIFICATIONS = True
SOCIALACCOUNT_AUTO_SIGNUP = False  # We ask for a name, and ORCID often gives no address.
MFA_TOTP_ISSUER = "Stumper"
MFA_TOTP_TOLERANCE = 1
# It holds the rate limits' counts, which a flood of other keys must not push out.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

# With no mail server, messages are printed where the site was started.
vars().update(env.email_url("EMAIL_URL", "consolemail://"))
DEFAULT_FROM_EMAIL = env.str("STUMPER_FROM_EMAIL", "stumper@localhost")

BROKER_URL = env.str("CELERY_BROKER_URL", "")
WORKER_CONCURRENCY = env.int("STUMPER_CONCURRENCY", None)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["stumper.accounts.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["stumper.accounts.authentication.WithinScope"],
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": f"{env.int('STUMPER_API_RATE', 6000)}/minute"},
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "stumper.negotiation.AlwaysJson",
    "EXCEPTION_HANDLER": "stumper.rest.error_response",
    "URL_FORMAT_OVERRIDE": None,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": "%(levelname)s %(name)s %(message)s",
            "rename_fields": {"levelname": "level", "name": "logger"},
            "timestamp": "time",
        }
    },
    "filters": {"private": {"()": lambda: without_address}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "json", "filters": ["private"]}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "stumper": {"level": env.str("STUMPER_LOG_LEVEL", "warning").upper()},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
