"""The builder of the site: it executes the chapters, runs Sphinx, and publishes."""
