"""Showing results: plots, chapters and the rendered book."""
