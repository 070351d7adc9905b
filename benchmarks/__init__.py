"""Timings beside peers, on the same input. Run them with `make bench`."""
