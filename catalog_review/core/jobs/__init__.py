"""Background work: one job table, run by a local process or by Celery."""
