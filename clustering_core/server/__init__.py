"""Serving the app: who may reach it, and what starts and stops with it."""
