"""The product's settings, pointed away from any real installation.

TEST_DATABASE=postgresql runs the suite on a PostgreSQL server of its own.
"""

import atexit
import os
import shutil
import tempfile

from tests.programs import PostgreSQL

for name in ("DATABASE_URL", "REDIS_URL", "CATALOG_REVIEW_URL", "SECRET_KEY"):
    os.environ.pop(name, None)
os.environ["CATALOG_REVIEW_DATA"] = tempfile.mkdtemp(prefix="catalog-review-tests-")
atexit.register(shutil.rmtree, os.environ["CATALOG_REVIEW_DATA"], ignore_errors=True)
# Playwright keeps an event loop running, which Django would take for asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

if os.environ.get("TEST_DATABASE") == "postgresql":
    _server = PostgreSQL()
    atexit.register(_server.close)
    os.environ["DATABASE_URL"] = _server.new_database("catalog")

from catalog_review.settings import *  # noqa: E402, F403
from catalog_review.settings import DATA_DIR, DATABASES  # noqa: E402

# Commands that tests start must not find this database by accident.
if not os.environ.pop("DATABASE_URL", None):
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
