"""Reading pictures, texts, tables and vectors into a Collection."""
