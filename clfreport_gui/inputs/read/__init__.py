"""Bytes to cells, by the standard of each format. Nothing here knows what a header says."""
