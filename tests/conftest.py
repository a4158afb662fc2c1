import functools
import gc
import os
import shutil
from pathlib import Path

import pytest
from django.core.cache import cache
from django.db import connection
from django.test import Client, TransactionTestCase
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from catalog_review.catalog.triggers import guarded_tables, guards, install_triggers
from catalog_review.core.accounts.models import Role
from catalog_review.flagging.analysis.active_model import adopt_shipped_model
from tests.browser import blank_page, browser, page_as  # noqa: F401
from tests.factories import make_user
from tests.installation import Installation
from tests.programs import PostgreSQL, unavailable

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")

# As the command does.
gc.set_threshold(50_000, 20, 100)

SLOW_FIXTURES = {"browser", "readable_by"}
DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}


def uses_database(test):
    return bool(DATABASE_FIXTURES & set(test.fixturenames) or test.get_closest_marker("django_db"))


def pytest_addoption(parser):
    parser.addoption("--database-tests", action="store_true", help="only tests on the database")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--database-tests"):
        # The slowest are left out. Quicker tests run their queries.
        items[:] = [
            test
            for test in filter(uses_database, items)
            if SLOW_FIXTURES.isdisjoint(test.fixturenames)
            and not test.get_closest_marker("one_database")
        ]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session", autouse=True)
def _emptying_between_tests():
    """Django empties every table after a test, which append-only tables would refuse."""
    empty_tables = TransactionTestCase._fixture_teardown

    def empty_guarded_tables(case):
        with connection.cursor() as cursor:
            for table in guarded_tables():
                for name in guards(table):
                    on_table = f" ON {table}" if connection.vendor == "postgresql" else ""
                    cursor.execute(f"DROP TRIGGER {name}{on_table}")
        empty_tables(case)
        install_triggers()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", empty_guarded_tables)
        yield


@pytest.fixture(autouse=True)
def _prepared_installation(request):
    if uses_database(request.node):
        request.getfixturevalue("_django_db_helper")
        cache.clear()
        adopt_shipped_model()


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        unavailable("The corpus and sample catalogues are not in ../shared")
    return folder


@pytest.fixture
def volunteer(db):
    return make_user(Role.VOLUNTEER)


@pytest.fixture
def archivist(db):
    return make_user(Role.ARCHIVIST)


@pytest.fixture
def manager(db):
    return make_user(Role.MANAGER)


@pytest.fixture
def client_as():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture(scope="session")
def postgresql():
    server = PostgreSQL()
    yield server
    server.close()


@pytest.fixture(scope="session")
def prepared_data(tmp_path_factory):
    """prepared_data(*command) gives the data folder that a command leaves in a new installation."""

    @functools.cache
    def prepare(*command):
        installation = Installation(tmp_path_factory.mktemp("prepared"))
        installation.run(*command)
        return installation.data

    return prepare


@pytest.fixture
def install(tmp_path, prepared_data):
    """install(**environment) gives a new installation, whose processes end with the test.

    With a command, as in install("migrate"), it has been run. Building the tables takes seconds,
    so on SQLite each command is really run only once.
    """
    made = []

    def new_installation(*command, **options):
        made.append(installation := Installation(tmp_path / f"installation-{len(made)}", **options))
        if command and options.get("DATABASE_URL"):
            installation.run(*command)
        elif command:
            shutil.copytree(prepared_data(*command), installation.data)
        return installation

    yield new_installation
    for installation in made:
        installation.close()
