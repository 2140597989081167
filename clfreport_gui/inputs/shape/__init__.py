"""Cells to the tables that they could be. Nothing here chooses among them."""
