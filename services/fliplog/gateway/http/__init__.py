"""The layers that every request passes through: authentication, bodies, limits and errors."""
