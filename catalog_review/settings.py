"""Django settings. docs/administrators/administration.md lists the environment variables."""

from datetime import timedelta
from pathlib import Path

from catalog_review import environment

DATA_DIR = environment.data_folder()
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
REDIS_URL = environment.redis_url()
JOB_LEASE_SECONDS = environment.positive_number("CATALOG_REVIEW_LEASE_SECONDS", 30)
MAX_UPLOAD_BYTES = 1024**3
DEBUG = False

_address = environment.public_address()
PUBLIC_URL = f"{_address.scheme}://{_address.netloc}" if _address else ""
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if _address and _address.hostname:
    ALLOWED_HOSTS.append(_address.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

BEHIND_HTTPS_PROXY = PUBLIC_URL.startswith("https:")
if BEHIND_HTTPS_PROXY:
    # The web server reads X-Forwarded-Proto, so Django needs no header of its own.
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "catalog_review.operations.server",
    "catalog_review.operations.api",
    "catalog_review.operations.backups",
    "catalog_review.operations.removal",
    "catalog_review.evidence.reports",
    "catalog_review.flagging.guidelines",
    "catalog_review.evidence.audits",
    "catalog_review.transfer.remote",
    "catalog_review.transfer.exchange",
    "catalog_review.flagging.learning",
    "catalog_review.flagging.headings",
    "catalog_review.flagging.reading",
    "catalog_review.flagging.people",
    "catalog_review.flagging.terms",
    "catalog_review.flagging.review",
    "catalog_review.flagging.analysis",
    "catalog_review.flagging.projects",
    "catalog_review.catalog",
    "catalog_review.core.files",
    "catalog_review.core.jobs",
    "catalog_review.core.accounts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "catalog_review.operations.api.middleware.JsonErrorMiddleware",
    "catalog_review.operations.server.middleware.SafetyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "catalog_review.core.accounts.access.AccessMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "catalog_review.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
ASSETS_DIR = _package / "_assets" if (_package / "_assets").is_dir() else _package.parent

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:login"
LOGIN_REDIRECT_URL = "catalog:home"
# Cookies ignore the port, so another Django application on this laptop would share the defaults.
SESSION_COOKIE_NAME = "catalog_review_session"
CSRF_FAILURE_VIEW = "catalog_review.operations.server.views.expired_form"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "catalog_review.core.accounts.forms.attempted_username"
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024**2
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_NUMBER_FILES = 2_000

LANGUAGE_CODE = "en-gb"
TIME_ZONE = environment.time_zone()
USE_TZ = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "filters": {
        # A 503 there is an answer, and the usual one while the workers start.
        "not_healthz": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: not record.getMessage().endswith("Unavailable: /healthz"),
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        "django.request": {"filters": ["not_healthz"]},
        "axes": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
