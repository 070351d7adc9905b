"""The job behind `make results`: what is recorded of each log, and how it is checked."""
