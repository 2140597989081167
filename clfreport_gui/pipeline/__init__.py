"""The calls that both front ends make: analyse a request, list its rows, export it."""
