"""Plays greedy on 6×6 with a socket alone, where Fliplog's client could fall back to HTTP."""

import json
import os

from websockets.sync.client import connect


def main():
    url = os.environ["FLIPLOG_URL"].replace("http", "ws", 1) + "/v1/socket"
    headers = {"Authorization": f"Bearer {os.environ['FLIPLOG_TOKEN']}"}
    with connect(url, additional_headers=headers) as socket:
        seek = {"type": "seek", "opponent": "greedy", "size": 6}
        socket.send(json.dumps({"commandId": "seek", "action": seek}))
        while True:
            if not (turn := json.loads(socket.recv(60)).get("turn")):
                continue
            if turn["result"]:
                print(turn["result"]["reason"])
                return
            number, (row, col) = turn["view"]["turnNumber"], turn["view"]["validMoves"][0]
            command = {"commandId": f"move{number}", "matchId": turn["matchId"]}
            move = {"type": "move", "row": row, "col": col}
            socket.send(json.dumps(command | {"turnNumber": number, "action": move}))


if __name__ == "__main__":
    main()
