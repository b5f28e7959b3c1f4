"""The fields that the formats share: moves, result, date and variant, and a record of them."""
