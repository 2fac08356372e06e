"""Queries for auditors: timelines, branches, comparisons and reports. Nothing here writes."""
