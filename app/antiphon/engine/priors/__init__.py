"""Covariances of the excerpts' scores."""
