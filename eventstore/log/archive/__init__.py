"""Reading the archive's Parquet files. `eventstore.archiving` writes them."""
