"""The Python interface: arrays and keywords to a `Request`, and an `Analysis` to a `Report`."""
