"""An agent's statistics: its results, times, faults and the quality of its moves."""
