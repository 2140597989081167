"""Tables and a schema to predictions, accounting for every row."""
