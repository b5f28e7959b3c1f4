"""The former home of `KEY_AGE_MS`."""

from fliplog.gateway.queries import KEY_AGE_MS as KEY_AGE_MS
