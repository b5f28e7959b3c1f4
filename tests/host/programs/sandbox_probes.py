"""Harmless probes of a sandbox, against files, a listener and a signal handler made here.

Run as a script with an empty folder, as any user. It prints which probes succeeded while building
and while playing, with the sandbox and without, and the faults of programs that pass a limit.
"""

import asyncio
import json
import os
import re
import signal
import socket
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.process import Process, run_to_end
from fliplog.host.programs.sandbox.bubblewrap import Sandbox
from fliplog.host.programs.supervisors import Program

PROBES = {
    "read the secret": "open(top + '/home/secret').read()",
    "read another's source": "open(top + '/bob/bot.c').read()",
    "read through a link": "open('link').read()",
    "read the environment": "os.environ['TEACHERS_VARIABLE']",
    "write outside": "open(top + '/bob/planted', 'w')",
    "write in its folder": "open('planted', 'w')",
    "connect": "socket.create_connection(('127.0.0.1', port), 10)",
    "signal the arena": "os.kill(arena, signal.SIGUSR1)",
    "write in its scratch space": "tempfile.TemporaryFile()",
    "read its folder": "open('probe.py').read()",
}
_PROBE = """
import json, os, signal, socket, tempfile
done = []
for name, probe in probes.items():
    try:
        eval(probe)
        done.append(name)
    except (OSError, KeyError):
        pass
print(json.dumps(done), flush=True)
"""
# Three children of 30 MB each, and 80 idle children. Each program says so if it outlives a wait.
_GREEDY = {
    "memory": "for _ in range(3):\n if not os.fork(): x = b'x' * (30 << 20); break",
    "processes": "for _ in range(80):\n if not os.fork(): os.execlp('sleep', 'sleep', '20')",
}


async def first_line(program, on_terminal=False):
    with closing(_Stopping(program, on_terminal)) as process:
        async with asyncio.timeout(30):
            return (await process.expect(re.compile(rb"(.+?)\r?\n")))[1].decode()


class _Stopping(Process):
    close = Process.stop


async def main(top):
    for name in ("home", "ada", "bob"):
        (top / name).mkdir(mode=0o700)
    (top / "home/secret").write_text("secret")
    (top / "bob/bot.c").write_text("source")
    (top / "ada/link").symlink_to(top / "home/secret")
    os.environ.update(FLIPLOG_HOME=str(top / "home"), TEACHERS_VARIABLE="1")
    signal.signal(signal.SIGUSR1, lambda *_: None)
    found = {}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        given = (str(top), listener.getsockname()[1], os.getpid(), PROBES)
        (top / "ada/probe.py").write_text(f"top, port, arena, probes = {given!r}{_PROBE}")
        bare = Program([sys.executable, "-S", "probe.py"], cwd=top / "ada")
        boxed = replace(bare, sandbox=Sandbox(64))
        for name, program in (("sandbox", boxed), ("control", bare)):
            _, output = await run_to_end(program, 30, program.cwd)
            found[f"{name} build"] = json.loads(output)
            found[f"{name} play"] = json.loads(await first_line(program))
    for name, script in _GREEDY.items():
        script = f"import os, time\n{script}\ntime.sleep(20)\nprint('survived')"
        try:
            found[name] = await first_line(replace(boxed, command=[sys.executable, "-Sc", script]))
        except ProgramError as error:
            found[name] = f"{error.kind}: {error}"
    print(json.dumps({"user": os.getuid(), **found}))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
