"""What only operators get of a tournament: marks and sources, and their erasing."""
