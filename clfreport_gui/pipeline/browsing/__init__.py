"""From a number to what is behind it: its rows, and its arithmetic."""
