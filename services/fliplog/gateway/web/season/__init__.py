"""The pages of open tournaments: opening one, entering it, and following its entries."""
