"""The pages of the app. They gather input, call `clustering_core` and show the answer."""
