"""The projector's task of growing the results tree, throttled while matches are being played."""

import asyncio

from fliplog.audit.tree.growth import grow
from fliplog.errors import UnavailableError, UsageError
from fliplog.runtime.lifetime import Lifetime, wait_for_event
from fliplog.runtime.logs import log
from fliplog.runtime.pacing import ActivityTracker, Throttle
from fliplog.store.contract import Store

TASK = "growing the tree"
EVERY_SECONDS = 0.25
RETRY_SECONDS = 2.0
IDLE_SECONDS = 3.0


async def keep_growing(
    store: Store, activity: ActivityTracker, new_events: asyncio.Event, life: Lifetime
) -> None:
    """Grow the tree until the process stops. Trouble is a warning, since play needs no tree.

    The projector sets `new_events` when it has seen some, so that an idle log is seldom read.
    """
    throttle = Throttle(activity)
    while life.running:
        new_events.clear()
        throttle.begin()
        try:
            more = await grow(store)
        except Exception as error:
            if life.warnings.get(TASK) != str(error):
                bug = None if isinstance(error, UnavailableError | UsageError) else error
                log.warning("waiting", task=TASK, cause=str(error), exc_info=bug)
            life.warnings[TASK] = str(error)
            await life.pause(RETRY_SECONDS)
            continue
        throttle.end()
        if life.warnings.pop(TASK, None) is not None:
            log.info("recovered", task=TASK)
        await life.pause(throttle.owed if more else max(throttle.owed, EVERY_SECONDS))
        if not more:
            await life.until_stopped(wait_for_event(new_events, IDLE_SECONDS))
