"""Random changes to pictures, texts and table rows, each declaring which attributes it alters."""
