"""Dashboards, reports and audits."""
