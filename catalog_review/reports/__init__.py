"""Dashboards and the managers' report."""
