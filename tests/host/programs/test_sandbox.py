"""The sandbox: what a program cannot reach, its limits, and that it still plays as usual."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from fliplog.errors import UsageError
from fliplog.host.programs.activity import descendants
from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.process import MAX_LOG_BYTES, Process, run_to_end
from fliplog.host.programs.sandbox import bubblewrap
from fliplog.host.programs.sandbox.bubblewrap import NOBODY, Sandbox, check_sandbox
from fliplog.host.programs.seat import Entrant
from fliplog.host.programs.supervisors import Program
from tests.host.programs import sandbox_probes
from tests.host.programs.sandbox_probes import PROBES, first_line
from tests.host.programs.scripted import EXAMPLES, compiled, gone, lab_game
from tests.support.arena import until
from tests.support.command_line import PROGRAM, fliplog
from tests.support.servers import require

USERS = {"root": 0, "ordinary": NOBODY} if os.getuid() == 0 else {"ordinary": os.getuid()}
READY = re.compile(rb"ready\n")


@pytest.fixture(autouse=True, scope="module")
def bwrap():
    return require("bwrap", "bubblewrap")


def shell(script, **options):
    return Program(["sh", "-c", script], sandbox=Sandbox(), **options)


def python(script, memory_mb=1024):
    return Program([sys.executable, "-Sc", script], sandbox=Sandbox(memory_mb))


def as_nobody(bwrap, folder):
    """A command prefix that drops root, with a way through to Python and the checkout."""
    os.chown(folder, NOBODY, NOBODY)
    needed = [sys.base_prefix, sys.prefix, *sys.path, EXAMPLES.parents[1], folder]
    closed, binds = {}, []
    for path in sorted({Path(each).resolve() for each in needed if os.path.exists(each)}):
        if above := [each for each in path.parents if not each.stat().st_mode & 0o001]:
            closed[above[-1]] = ["--tmpfs", above[-1]]
            binds += ["--dir", path.parent, "--bind", path, path]
    covers = [word for option in closed.values() for word in option]
    drop = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    return [bwrap, "--dev-bind", "/", "/", *covers, *binds, *drop]


@pytest.fixture(scope="module", params=USERS)
def probed(request, bwrap, tmp_path_factory):
    user, folder = USERS[request.param], tmp_path_factory.mktemp("probes")
    prefix = [] if user == os.getuid() else as_nobody(bwrap, folder)
    command = [*prefix, sys.executable, "-P", sandbox_probes.__file__, folder]
    output = subprocess.check_output(command, cwd=folder, env={"PATH": os.defpath}, timeout=100)
    found = json.loads(output)
    assert found["user"] == user
    return found


def test_every_probe_succeeds_without_the_sandbox(probed):
    assert probed["control build"] == probed["control play"] == list(PROBES)


def test_a_build_reaches_only_its_folder_and_its_scratch_space(probed):
    allowed = ["write in its folder", "write in its scratch space", "read its folder"]
    assert probed["sandbox build"] == allowed


def test_a_player_only_reads_its_folder_and_writes_in_its_scratch_space(probed):
    assert probed["sandbox play"] == ["write in its scratch space", "read its folder"]


def test_the_memory_of_all_children_counts_together(probed):
    assert probed["memory"] == "out_of_memory: used more than its limit of 64 MB of memory"


def test_too_many_processes_are_named(probed):
    assert probed["processes"].startswith("crashed: started too many processes")


async def test_memory_that_is_only_reserved_or_is_shared_with_children_is_not_charged():
    script = """import mmap, os, time
reserved, used = mmap.mmap(-1, 512 << 20), b'x' * (30 << 20)
for _ in range(4):
    if not os.fork(): break
time.sleep(0.3)  # Several measurements.
print('fine', flush=True)"""
    assert await first_line(python(script, memory_mb=64)) == "fine"


async def test_only_the_scratch_space_is_writable_and_it_is_small():
    script = (
        "for d in / /dev /dev/shm /etc /usr /tmp; do test -w $d && echo $d; done;"
        "head -c 20M /dev/zero >~/a && echo one; head -c 20M /dev/zero >~/b 2>&- || echo full"
    )
    assert await run_to_end(shell(script), 30) == (0, "/dev/shm\n/tmp\none\nfull\n")


async def test_a_program_has_no_privileges_and_a_session_of_its_own():
    script = (
        "grep CapEff /proc/self/status; cut -d' ' -f6 /proc/self/stat; id -u;"
        "unshare --user true 2>/dev/null || echo refused"
    )
    _, output = await run_to_end(shell(script), 30)
    assert output.split() == ["CapEff:", "0" * 16, "1", str(os.getuid() or NOBODY), "refused"]


async def test_memory_that_no_process_would_own_is_refused():
    _, output = await run_to_end(python("import os; os.memfd_create('x')"), 30)
    assert "Function not implemented" in output


async def test_private_files_inside_a_visible_folder_are_hidden(tmp_path, monkeypatch):
    for name in ("arena/secret", "class/bob.c", ".env", "own"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"#{name}\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FLIPLOG_HOME", str(tmp_path / "arena"))
    command = ["sh", "-c", "cat arena/secret class/bob.c .env own 2>/dev/null"]
    program = Program(command, cwd=tmp_path, sandbox=Sandbox(hidden=[tmp_path / "class"]))
    assert (await run_to_end(program, 30))[1] == "#own\n"


async def test_an_arena_beside_pythons_libraries_is_hidden(tmp_path, monkeypatch):
    (tmp_path / "lib/arena").mkdir(parents=True)
    for name in ("lib/arena/secret", "lib/module.py"):
        (tmp_path / name).write_text(name)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setenv("FLIPLOG_HOME", str(tmp_path / "lib/arena"))
    _, output = await run_to_end(shell(f"find {tmp_path} -type f"), 30)
    assert output == f"{tmp_path}/lib/module.py\n"


async def test_the_home_folder_is_refused_as_a_programs_own(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(ProgramError, match="folder of its own"):
        await first_line(shell("echo hello", cwd=tmp_path))


@pytest.mark.parametrize(
    ("program", "kind", "words"),
    [
        (shell("kill -SEGV $$"), "crashed", "crashed: Segmentation fault"),
        (shell("exit 139"), "crashed", "exited with status 139"),
        (shell("exec head -c 40M /dev/zero >/tmp/a"), "crashed", "File size limit exceeded"),
        (Program(["/no/bot"], sandbox=Sandbox()), "not_started", "/no/bot: No such file"),
    ],
)
async def test_a_death_keeps_its_name(program, kind, words):
    with pytest.raises(ProgramError, match=words) as caught:
        await first_line(program)
    assert caught.value.kind == kind


@pytest.mark.parametrize(
    ("script", "hint"), [("read _", "does it flush"), ("while :; do :; done", "still computing")]
)
async def test_a_silent_program_is_still_explained(script, hint):
    process = Process(shell(f"echo ready; {script}"))
    try:
        await process.run.start_clock(30)
        await process.expect(READY)
        assert await until(lambda: hint in process.why_silent(), 20)
    finally:
        process.stop()


@pytest.mark.parametrize("box", ["None", "Sandbox()"])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
async def test_no_process_outlives_the_host_even_in_a_session_of_its_own(ending, box):
    script = f"""import asyncio, re
from fliplog.host.programs.process import Process
from fliplog.host.programs.supervisors import Program
from fliplog.host.programs.sandbox.bubblewrap import Sandbox
async def main():
    command = ['sh', '-c', 'setsid sleep 60 & echo ready; exec sleep 60']
    process = Process(Program(command, sandbox={box}))
    await process.expect(re.compile(b'ready'))
    print(flush=True)
    try: await asyncio.sleep(60)
    finally: process.stop()
asyncio.run(main())"""
    host = await asyncio.create_subprocess_exec(
        sys.executable, "-c", script, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    await host.stdout.readline()
    inside = [process.pid for process in descendants(host.pid)]
    host.send_signal(ending)
    await host.wait()
    assert len(inside) >= 3
    await until(lambda: gone(inside), 20)


@pytest.mark.parametrize("box", [None, Sandbox()])
async def test_a_build_is_bounded_in_output_and_time(box):
    flood = Program(["sh", "-c", "yes | head -c 1M; exit 3"], sandbox=box)
    status, output = await run_to_end(flood, 30)
    assert status == 3
    assert output[MAX_LOG_BYTES:] == "\n[The rest of the output is left out.]\n"
    status, output = await run_to_end(Program(["sleep", "60"], sandbox=box), 0.1)
    assert status != 0
    assert "did not finish within 0.1 seconds" in output


@pytest.mark.server
async def test_a_lab_program_plays_on_its_terminal(arena, play, tmp_path):
    await arena.match(size=4)
    (folder := tmp_path / "lab").mkdir()
    lab = Entrant(Program([lab_game(folder)], cwd=folder, sandbox=Sandbox()), "lab")
    for final, incidents in await asyncio.gather(play(lab), play(lab, "bob")):
        assert (final.result.reason, incidents) == ("completed", [])


@pytest.mark.server
async def test_connect_plays_in_a_sandbox(arena, url, tmp_path):
    (folder := tmp_path / "bot").mkdir()
    compiled(folder, EXAMPLES / "main.c", EXAMPLES / "most_flips.c")
    (outside := tmp_path / "outside").touch()
    connect = await asyncio.create_subprocess_exec(
        *PROGRAM,
        *("connect", "--protocol=jsonl", "--opponent=greedy", "--size=4", f"--url={url}"),
        *("--sandbox", "--", "sh", "-c", f"test ! -e {outside} && exec ./program"),
        env={**os.environ, "FLIPLOG_TOKEN": arena.tokens["alice"]},
        cwd=folder,
        stdout=subprocess.PIPE,
    )
    result, _ = await asyncio.wait_for(connect.communicate(), 60)
    assert connect.returncode == 0
    assert b"(completed)" in result


def test_a_memory_limit_without_the_sandbox_is_refused():
    run = fliplog("connect", "--protocol=gtp", "--memory-mb=64", "--", "true", exits=2)
    assert "only --sandbox" in run.err


def test_a_missing_bubblewrap_is_explained(tmp_path, monkeypatch):
    check_sandbox()
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="apt install bubblewrap"):
        check_sandbox()


@pytest.mark.parametrize(
    ("said", "mark", "advice"),
    [
        ("setting up uid map: Permission denied", "apparmor", "apparmor_parser"),
        ("No permissions to create new namespace", "docker", "seccomp=unconfined"),
        ("No permissions to create new namespace", "none", "max_user_namespaces"),
        ("Unknown option --disable-userns", "none", "0.8 or newer"),
    ],
)
def test_a_refused_sandbox_is_explained(tmp_path, monkeypatch, said, mark, advice):
    (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho 'bwrap: {said}' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    (tmp_path / mark).write_text("1\n")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.defpath}")
    monkeypatch.setattr(bubblewrap, "_APPARMOR_SWITCH", tmp_path / "apparmor")
    monkeypatch.setattr(bubblewrap, "_CONTAINER_MARKER_FILES", [tmp_path / "docker"])
    with pytest.raises(UsageError, match=f"{said}.*{advice}"):
        check_sandbox()
