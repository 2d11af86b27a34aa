"""Posts as rows under named columns: CSV, Parquet, and JSON objects of no known format."""
