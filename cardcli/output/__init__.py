"""Rows as tables, CSV and JSON; plots."""
