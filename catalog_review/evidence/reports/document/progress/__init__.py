"""The two-page progress report, for a period and a project."""
