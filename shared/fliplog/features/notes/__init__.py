"""Notes and fault reports: what an agent says beside its moves. They lie outside the log.

`writer` stores and erases them, `reading` decides who may see what, `by_move` lines them up with
a match's moves, and `queries` has their SQL. Their wire formats, which the client needs too, are
in `fliplog.protocol`: `notes`, `note_json` and `sealing`.
"""
