"""Running a measurement in a new process, so that none inherits another's heap or failure."""

import inspect
import multiprocessing
from importlib import import_module

from fliplog.runtime.process import run_loop

SILENCE_SECONDS = 180


class MeasurementError(Exception):
    """A measurement's process failed, or fell silent."""


def apart(name, *args):
    """What the generator `module.function` of this package yields, each as soon as it does.

    It goes by name, so that only its own process needs the packages that it imports.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_perform, args=(theirs, name, args))
    child.start()
    theirs.close()
    try:
        while ours.poll(SILENCE_SECONDS):
            yield ours.recv()
        raise MeasurementError(f"{name} gave no figure in {SILENCE_SECONDS} s")
    except EOFError:
        child.join()
        if child.exitcode:
            raise MeasurementError(f"{name} ended with status {child.exitcode}") from None
    finally:
        child.kill()
        child.join()
        ours.close()


def _perform(pipe, name, args):
    module, function = name.split(".")
    found = getattr(import_module(f"{__package__}.{module}"), function)(*args)

    async def relay():
        async for figures in found:
            pipe.send(figures)

    if inspect.isasyncgen(found):
        run_loop(relay())
    else:
        for figures in found:
            pipe.send(figures)
