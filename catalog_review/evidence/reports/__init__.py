"""Dashboards and the managers' report, read from counts that a job keeps up to date."""
