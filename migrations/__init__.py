"""`sql/` has the migrations, a folder for each schema version. `schema/` is what they arrive at."""
