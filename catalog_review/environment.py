"""Reads and checks what the environment says about this installation."""

import contextlib
import secrets
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfoNotFoundError

import environ
import platformdirs
import tzlocal
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()


def data_folder() -> Path:
    """The data folder, made if it is new."""
    named = env.str("CATALOG_REVIEW_DATA", "")
    folder = Path(named or platformdirs.user_data_dir("catalog-review", appauthor=False))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} (CATALOG_REVIEW_DATA) cannot be made: {error.strerror}."
        ) from error
    return folder


def secret_key(folder: Path) -> str:
    """SECRET_KEY, or else a key that is generated once and kept in the data folder."""
    if given := env.str("SECRET_KEY", ""):
        if len(given) < 50:
            raise ImproperlyConfigured("SECRET_KEY must be at least 50 random characters.")
        return given
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            draft.write(secrets.token_urlsafe(64))
        with contextlib.suppress(FileExistsError):
            Path(draft.name).rename(path)
    return path.read_text()


def database(folder: Path) -> dict[str, Any]:
    """PostgreSQL if DATABASE_URL is set, else SQLite in the data folder."""
    if url := _address("DATABASE_URL", ("postgres", "postgresql")):
        config = dict(env.db_url_config(url.geturl()))
        if not config["NAME"]:
            raise ImproperlyConfigured("DATABASE_URL must end with the name of a database.")
        options = {"connect_timeout": 10, **config.get("OPTIONS", {})}
        return {**config, "OPTIONS": options, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "catalog.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=67108864;"
            "PRAGMA cache_size=-32000; PRAGMA wal_autocheckpoint=8000",
        },
    }


def redis_url() -> str:
    url = _address("REDIS_URL", ("redis", "rediss"))
    return url.geturl() if url else ""


def public_address() -> SplitResult | None:
    """Where people reach a shared server."""
    url = _address("CATALOG_REVIEW_URL", ("https", "http"))
    if url and (not url.hostname or url.path.strip("/")):
        raise ImproperlyConfigured(
            "CATALOG_REVIEW_URL must be a host with no path, such as https://review.example.org."
        )
    return url


def time_zone() -> str:
    try:
        tzlocal.get_localzone()
        return tzlocal.get_localzone_name() or "UTC"
    except ZoneInfoNotFoundError:
        raise ImproperlyConfigured("Set TZ to a time zone's name, such as Europe/London.") from None


def positive_number(name: str, default: int) -> int:
    text = env.str(name, "").strip() or str(default)
    if not text.isdecimal() or int(text) == 0:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {text!r}.")
    return int(text)


def _address(name: str, schemes: tuple[str, ...]) -> SplitResult | None:
    text = env.str(name, "").strip()
    if not text:
        return None
    # The value may hold a password, so no message repeats it.
    try:
        url = urlsplit(text)
        _ = url.port
    except ValueError:
        raise ImproperlyConfigured(f"{name} has a host or port that cannot be read.") from None
    if url.scheme not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {schemes[0]}://.")
    return url
