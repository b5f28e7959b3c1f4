"""`fliplog` with deduplication switched off: the ledger keeps no receipt to know a repeat by."""

import runpy
from unittest import mock

from fliplog.ledger.execute import UnitOfWork

if __name__ == "__main__":
    with mock.patch.object(UnitOfWork, "_keep", lambda *_: None):
        runpy.run_module("fliplog.cli", run_name="__main__")
