"""Finding a running gateway, for a command that has the database."""

from fliplog.features.database import Database
from fliplog.runtime.clock import now
from fliplog.runtime.logs import log
from fliplog.store.queries import instances

LOG_HEADER = "fliplog-log"
PROBE_SECONDS = 5


async def gateway_url(database: Database) -> str:
    """A running gateway's URL, or "" if none runs.

    A gateway announces where it listens, which in a container means nothing outside it. So
    FLIPLOG_URL comes first, unless it leads to another log's server, which must get no token.
    """
    gateways = await database.store.read(instances.alive, "gateway", now())
    if not gateways:
        return ""
    announced, given = gateways[0].address, database.settings.url.rstrip("/")
    if "url" not in database.settings.given or given == announced:
        return announced
    if await _log_served_at(given) == database.identity.log_id:
        return given
    log.warning("no gateway of this database answers at FLIPLOG_URL", using=announced)
    return announced


async def _log_served_at(url: str) -> str | None:
    import httpx  # Here, so that a short command does not load it.

    from fliplog.client.session import LOOPBACK

    try:
        elsewhere = httpx.URL(url).host not in LOOPBACK
        async with httpx.AsyncClient(timeout=PROBE_SECONDS, trust_env=elsewhere) as http:
            return dict((await http.get(f"{url}/v1/me")).headers).get(LOG_HEADER)
    except (httpx.HTTPError, httpx.InvalidURL):
        return None
