"""The results tree: a Merkle tree over outcomes, in the formats of transparency logs."""
