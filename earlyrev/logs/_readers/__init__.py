"""From files and DataFrames to the contents of a log, through a private DuckDB database."""
