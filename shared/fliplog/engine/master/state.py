"""A search's state, as one numpy record, so that compiled code passes one pointer."""

from typing import Any

import numba
import numpy as np

from fliplog.engine.master import patterns, probcut
from fliplog.engine.master.weights import Weights

Search = Any
"""A record of `LAYOUT`."""

MAX_TABLE_BITS = 21
MAX_PLIES = 160
BUCKET = 8
"""Words in a bucket of the table, which is one cache line."""

LAYOUT = np.dtype(
    [
        ("table", np.int64, (BUCKET << MAX_TABLE_BITS,)),
        ("digits", np.uint16, (8 * 256 * patterns.LANES,)),
        ("stages", np.float32, (patterns.STAGES * patterns.TERMS * patterns.WIDTH,)),
        ("traits", np.int8, (patterns.ENTRIES * patterns.WIDTH,)),
        ("candidates", np.int64, (MAX_PLIES, 2 * patterns.MAX_MOVES)),
        ("best", np.int64, (MAX_PLIES,)),
        ("table_shift", np.int64),
        ("age", np.int64),
        ("nodes", np.int64),
        ("stop", np.int64),
        ("probcut_level", np.int64),
        ("margins", np.int16, (len(probcut.DEVIATIONS_BY_LEVEL), 65, 65)),
        ("end_margins", np.int16, (len(probcut.DEVIATIONS_BY_LEVEL), 65)),
    ],
    align=True,
)
SEARCH = numba.from_dtype(LAYOUT)


def new_search(weights: Weights, table_bits: int = 19) -> Search:
    """Allocate a search. Only the used part of its table takes memory: 64 bytes times 2**bits."""
    raw = np.zeros(LAYOUT.itemsize + 64, np.uint8)
    start = -raw.ctypes.data % 64
    search = raw[start : start + LAYOUT.itemsize].view(LAYOUT).view(np.recarray)[0]
    search.table_shift, search.probcut_level = 64 - table_bits, probcut.EXACT
    search.digits[:] = patterns.row_digits().ravel()
    search.traits[:] = weights.traits[patterns.shared_rows()].ravel()
    search.stages[:] = weights.stages.ravel()
    search.margins[:] = probcut.margins(weights.spread)
    search.end_margins[:] = probcut.end_margins(weights.spread)
    return search


def clear_table(search: Search) -> None:
    search.table[: BUCKET << 64 - int(search.table_shift)] = 0
