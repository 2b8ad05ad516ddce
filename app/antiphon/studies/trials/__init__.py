"""The steps whose answers feed a model: what they ask next, and what they store."""
