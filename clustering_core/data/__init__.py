"""Reading images, texts, tables and vectors into a Collection."""
