"""Asking a service about itself, as an orchestrator or Prometheus does."""

import json

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.arena import until


async def ask(url, path, method="GET"):
    """The response, or None while nothing listens."""
    async with httpx.AsyncClient(trust_env=False, timeout=30) as client:
        try:
            return await client.request(method, url + path)
        except httpx.ConnectError:
            return None


async def scrape(url):
    """Each sample's value by its name and then its labels' values, in the labels' order."""
    families = text_string_to_metric_families((await ask(url, "/metrics")).text)
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in families
        for sample in family.samples
    }


async def scrape_with(url, *sample):
    """The first scrape that has this sample."""

    async def found():
        metrics = await scrape(url)
        return sample in metrics and metrics

    return await until(found)


def logged(service, event):
    """The lines of one kind. Every line of the log must be JSON, bar `serve`'s links."""
    texts = service.log().split("\n")[:-1]
    lines = (json.loads(text) for text in texts if not text.startswith(("Watch at ", "Play at ")))
    return [line for line in lines if line["event"] == event]


def address(service):
    starts = logged(service, "starting")
    return starts[-1]["url"] if starts else None
