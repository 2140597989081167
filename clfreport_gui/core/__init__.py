"""Arrays in, values out. Nothing here knows about files or widgets."""
