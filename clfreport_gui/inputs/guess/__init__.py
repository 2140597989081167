"""Candidate tables to one decision, weighed by one table of evidence."""
