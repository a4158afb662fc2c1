from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.module_loading import autodiscover_modules

from catalog_review.core.sqlite import poll_for_the_lock


class JobsConfig(AppConfig):
    name = "catalog_review.core.jobs"

    def ready(self) -> None:
        connection_created.connect(poll_for_the_lock)
        autodiscover_modules("jobs")
