"""Internal. The JSON API under `/v1`."""
