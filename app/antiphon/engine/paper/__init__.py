"""The published method (Madsen, Jensen and Larsen 2013)."""
