"""How each language is built: a module each, with a `build` that gives an entrant."""
