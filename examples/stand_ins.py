"""Scripted stand-ins for two language models, for compare_models.py.

Each reasons at length, and sometimes answers illegally or unreadably. An answer follows from the
seed, the model, the board and the attempt alone. Every answer goes in a journal, which is the truth
that the arena's figures are held against. Put a call to a real model in place of `StandIn.answer`.

As a jsonl program:  python stand_ins.py MODEL SEED JOURNAL
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

ATTEMPTS = 3
"""A stand-in's last attempt at a turn is always legal."""


@dataclass(frozen=True)
class Habits:
    """How often a model's answer is illegal or unreadable, and how much it reasons at most."""

    illegal: float
    unreadable: float
    most_thoughts: int


MODELS = {"careful": Habits(0.1, 0.1, 800), "hasty": Habits(0.3, 0.2, 100)}


@dataclass(frozen=True)
class StandIn:
    """One model under one seed."""

    model: str
    seed: int
    journal: Path

    def answer(self, view: dict[str, Any], attempt: int) -> dict[str, Any]:
        """An action for this view, with the reasoning and its count of tokens as the note."""
        habits = MODELS[self.model]
        chance = Random(json.dumps([self.seed, self.model, view["board"], attempt]))
        luck = chance.random() if attempt < ATTEMPTS else 1
        action: dict[str, Any]
        if luck < habits.illegal:
            centre = view["size"] // 2  # Taken from the start.
            kind, action = "illegal", {"row": centre, "col": centre}
        elif luck < habits.illegal + habits.unreadable:
            kind, action = "unreadable", {"square": "somewhere near the corner"}
        else:
            row, col = chance.choice(view["validMoves"])
            kind, action = "legal", {"row": row, "col": col}
        reasoning = "\n".join(
            f"Thought {n}: if I play {chance.choice(view['validMoves'])}, what is the best reply?"
            for n in range(chance.randint(habits.most_thoughts // 2, habits.most_thoughts))
        )
        tokens = len(reasoning.split())
        with self.journal.open("a") as journal:
            print(json.dumps({"kind": kind, "tokens": tokens}), file=journal)
        note = {"text": reasoning, "numbers": {"tokens": tokens}}
        return {"type": "move", **action, "note": note}

    def truth(self) -> dict[str, int]:
        """What the journal holds. Each turn ended with one legal answer."""
        answers = [json.loads(line) for line in self.journal.read_text().splitlines()]
        kinds = [answer["kind"] for answer in answers]
        return {
            "turns": kinds.count("legal"),
            "illegal": kinds.count("illegal"),
            "unreadable": kinds.count("unreadable"),
            "tokens": sum(answer["tokens"] for answer in answers),
        }


def speak_jsonl(stand_in: StandIn) -> None:
    attempt = 0
    for line in sys.stdin:
        view = json.loads(line)
        attempt = attempt + 1 if "rejected" in view else 1
        print(json.dumps(stand_in.answer(view, attempt)), flush=True)


if __name__ == "__main__":
    speak_jsonl(StandIn(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])))
