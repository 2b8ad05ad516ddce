"""Readers of ratings over time, and of frame features."""
