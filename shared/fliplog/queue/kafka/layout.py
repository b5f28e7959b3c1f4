"""The topics' partitions, replicas and settings: creating, checking and mending them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, get_args

from aiokafka.admin import AIOKafkaAdminClient, NewPartitions, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import (
    BrokerResponseError,
    InvalidConfigurationError,
    InvalidPartitionsError,
    InvalidReplicationFactorError,
    PolicyViolationError,
    TopicAlreadyExistsError,
    UnknownTopicOrPartitionError,
    for_code,
)

from fliplog.errors import UsageError
from fliplog.queue.contract import Topic, TopicFault
from fliplog.queue.kafka.connection import INBOX_PREFIX, Broker
from fliplog.queue.kafka.inbox_writer import unwritable_topics

SAFE_REPLICATION = 3
_HOUR_MS = 60 * 60 * 1000
_INTERNAL: tuple[Topic, ...] = ("presence", "analysis")
# The services keep a heartbeat for each of these topics' partitions.
_WITH_HEARTBEATS: tuple[Topic, ...] = ("commands", "turns")
_SHORT_RETENTION = {"retention.ms": str(_HOUR_MS), "segment.ms": str(_HOUR_MS)}
_RETENTION: dict[str, dict[str, str]] = {
    "turns": {"retention.ms": str(24 * _HOUR_MS)},
    "notes": {"retention.ms": str(24 * _HOUR_MS), "segment.ms": str(24 * _HOUR_MS)},
    **dict.fromkeys(_INTERNAL, _SHORT_RETENTION),
}
# The broker unpacks what a sender compressed, so its limit on size holds for what we must read.
_UNCOMPRESSED = {"compression.type": "uncompressed"}
# The broker refuses a sender's stamp that is far ahead of its own clock, but not its own.
_BROKER_TIMESTAMPS = {"message.timestamp.type": "LogAppendTime"}
_SET_ON_THE_TOPIC = 1
"""Kafka's `ConfigSource` of a setting that is no default."""
_SETTING_REFUSED = (PolicyViolationError, InvalidConfigurationError)


class _TopicDescription(NamedTuple):
    """A topic as the broker describes it. `own` are the `settings` set on the topic."""

    topic: str
    name: str
    partitions: int
    replicas: int
    settings: dict[str, str]
    own: dict[str, str]
    why_no_settings: str | None


class _UnnamedFault(NamedTuple):
    """A `TopicFault` that names no topic yet, so that topics can share it."""

    what: str
    advice: str
    stops_clocks: bool = False


_LEADERLESS = _UnnamedFault(
    "no leader, so its agent gets nothing there", "Start the brokers that hold it."
)
_UNWRITABLE = _UnnamedFault(
    "writing is denied, so its agent gets nothing there", "Grant the services Write on it."
)


async def ensure_topics(broker: Broker, partitions: int) -> None:
    """Create the topics that are missing."""
    async with broker.admin() as admin:
        existing = set(await admin.list_topics())
        missing = [topic for topic in get_args(Topic) if broker.name(topic) not in existing]
        await _create(admin, broker, missing, partitions)


async def ensure_inbox(broker: Broker, agent_id: str) -> None:
    """Create an agent's inbox, unless it exists. Raises UsageError if the broker refuses."""
    async with broker.admin() as admin:
        failures = await _create(admin, broker, [INBOX_PREFIX + agent_id], partitions=1)
    for error in failures.values():
        raise UsageError(f"Kafka will not make the inbox ({error}).")


async def check_topics(
    broker: Broker, partitions: int, mend: bool, inboxes: Collection[str] = ()
) -> list[TopicFault]:
    """What is wrong with the topics and with these agents' inboxes.

    With `mend`, only what could not be put right.
    """
    topics = [*get_args(Topic), *(INBOX_PREFIX + agent_id for agent_id in inboxes)]
    topics_with: dict[_UnnamedFault, list[str]] = defaultdict(list)
    async with broker.admin() as admin:
        described = {each["topic"]: each["partitions"] for each in await admin.describe_topics()}
        present = [topic for topic in topics if described.get(broker.name(topic))]
        missing = [topic for topic in topics if not described.get(broker.name(topic))]
        if mend:
            for name, error in (await _create(admin, broker, missing, partitions)).items():
                what = f"missing, and making it failed ({type(error).__name__})"
                advice = "Play goes on without it. Make it, or grant the services Create on it."
                topics_with[_UnnamedFault(what, advice)].append(name)
        else:
            for topic in missing:
                advice = "Run: fliplog db upgrade."
                if not _is_inbox(topic):
                    advice += " A running command service makes topics too."
                unseen = _UnnamedFault("missing, or hidden by an ACL", advice)
                topics_with[unseen].append(broker.name(topic))
        brokers = len((await admin.describe_cluster())["brokers"])
        for found in await _describe(admin, broker, present, described):
            for fault in (
                await _check_partitions(admin, found, _partitions(found.topic, partitions), mend),
                await _check_settings(admin, found, mend),
                _check_replicas(found, broker.replication, brokers),
            ):
                if fault:
                    topics_with[fault].append(found.name)
    if names := [broker.name(topic) for topic in present if _is_inbox(topic)]:
        for name in names:
            if any(each["leader"] == -1 for each in described[name]):
                topics_with[_LEADERLESS].append(name)
        for name in await unwritable_topics(broker, names):
            topics_with[_UNWRITABLE].append(name)
    return [
        TopicFault(f"{', '.join(names)}: {fault.what}", fault.advice, fault.stops_clocks)
        for fault, names in topics_with.items()
    ]


def _is_inbox(topic: str) -> bool:
    return topic.startswith(INBOX_PREFIX)


def _is_optional(topic: str) -> bool:
    """Whether play goes on without it, so that a broker that will not make it stops nothing."""
    return topic == "notes" or _is_inbox(topic)


def _partitions(topic: str, log_partitions: int) -> int:
    return 1 if topic in _INTERNAL or _is_inbox(topic) else log_partitions


def _required(topic: str, replicas: int) -> dict[str, str]:
    required: dict[str, str] = {}
    if topic == "commands":
        # The clocks rest on this: a command's time is the broker's, never its sender's.
        required |= _BROKER_TIMESTAMPS
    if replicas >= SAFE_REPLICATION:
        required["min.insync.replicas"] = "2"
    return required


def _preferences(topic: str) -> list[dict[str, str]]:
    """The settings that we can do without, from all to none, since managed Kafka refuses some."""
    retention = _RETENTION.get("turns" if _is_inbox(topic) else topic, {})
    return [
        retention | _BROKER_TIMESTAMPS | _UNCOMPRESSED,
        retention | _BROKER_TIMESTAMPS,
        retention,
        {},
    ]


def _errors(outcomes: list[tuple[Any, ...]]) -> Iterator[tuple[str, BrokerResponseError]]:
    for name, code, *words in outcomes:
        if code not in (0, TopicAlreadyExistsError.errno):
            yield name, for_code(code)(": ".join(filter(None, (name, *words))))


async def _create(
    admin: AIOKafkaAdminClient, broker: Broker, topics: Sequence[str], partitions: int
) -> dict[str, BrokerResponseError]:
    """Create topics, asking for less where the broker refuses. Return the optional ones' errors.

    Without a set replication we ask for three and let the controller refuse, since it also counts
    the brokers that are down.
    """
    replicas = broker.replication or SAFE_REPLICATION
    choices = {topic: _preferences(topic) for topic in topics}
    failures = {}
    while choices:
        wanted = [
            NewTopic(
                broker.name(topic),
                num_partitions=_partitions(topic, partitions),
                replication_factor=replicas,
                topic_configs=preferences[0] | _required(topic, replicas),
            )
            for topic, preferences in choices.items()
        ]
        errors = dict(_errors((await admin.create_topics(wanted)).topic_errors))
        choices = {topic: left for topic, left in choices.items() if broker.name(topic) in errors}
        too_many = False
        for topic, preferences in list(choices.items()):
            error = errors[broker.name(topic)]
            too_few_brokers = isinstance(error, InvalidReplicationFactorError)
            if too_few_brokers and broker.replication and not _is_optional(topic):
                raise InvalidReplicationFactorError(
                    f"FLIPLOG_KAFKA_REPLICATION is {replicas}; {error.args[0]}"
                )
            if too_few_brokers and not broker.replication and replicas > 1:
                too_many = True
            elif isinstance(error, _SETTING_REFUSED) and len(preferences) > 1:
                del preferences[0]
            elif _is_optional(topic):
                failures[broker.name(topic)] = error
                del choices[topic]
            else:
                raise error
        if too_many:
            replicas -= 1
    return failures


async def _describe(
    admin: AIOKafkaAdminClient, broker: Broker, topics: list[str], partitions: dict[str, Any]
) -> list[_TopicDescription]:
    by_name, found = {broker.name(topic): topic for topic in topics}, []
    asked = [ConfigResource(ConfigResourceType.TOPIC, name) for name in by_name]
    for answer in await admin.describe_configs(asked):
        for code, _, _, name, entries in answer.resources:
            # A topic that is being made or deleted is left for the next check.
            if code == UnknownTopicOrPartitionError.errno:
                continue
            found.append(
                _TopicDescription(
                    by_name[name],
                    name,
                    partitions=len(partitions[name]),
                    replicas=min(len(each["replicas"]) for each in partitions[name]),
                    settings={key: value for key, value, *_ in entries},
                    own={k: v for k, v, _, source, *_ in entries if source == _SET_ON_THE_TOPIC},
                    why_no_settings=for_code(code).__name__ if code else None,
                )
            )
    return sorted(found, key=lambda each: topics.index(each.topic))


async def _check_partitions(
    admin: AIOKafkaAdminClient, found: _TopicDescription, wanted: int, mend: bool
) -> _UnnamedFault | None:
    what, has_heartbeats = (
        f"{found.partitions} of {wanted} partitions",
        found.topic in _WITH_HEARTBEATS,
    )
    if found.partitions > wanted and has_heartbeats:
        return _UnnamedFault(
            f"{found.partitions} partitions, where the log has {wanted}",
            "Play goes on, but the clocks would stop if the topic were made again with fewer.",
        )
    if found.partitions >= wanted:
        return None
    if has_heartbeats:
        what += ", so the clocks stand still"
    if mend:
        try:
            # The error means that another process has just added them.
            with suppress(InvalidPartitionsError):
                await admin.create_partitions({found.name: NewPartitions(wanted)})
        except BrokerResponseError as error:
            what += f", and adding more failed ({type(error).__name__})"
        else:
            return None
    return _UnnamedFault(what, _how_to_mend("Alter"), stops_clocks=has_heartbeats)


async def _check_settings(
    admin: AIOKafkaAdminClient, found: _TopicDescription, mend: bool
) -> _UnnamedFault | None:
    if found.why_no_settings:
        return _UnnamedFault(
            f"the settings cannot be read ({found.why_no_settings})",
            "Grant DescribeConfigs on the topics, so that they can be checked.",
        )
    wrong = {
        key: value
        for key, value in _required(found.topic, found.replicas).items()
        if key in found.settings and not _satisfies(found.settings[key], value)
    }
    what = ", ".join(f"{key} is {found.settings[key]}, not {wrong[key]}" for key in wrong)
    # A topic with no setting of its own was made by the broker, at a client's mention of it.
    if mend and (wrong or not found.own):
        failure = await _alter(admin, found, wrong)
        if failure is None:
            return None
        what += f", and changing that failed ({failure.__name__})"
    return _UnnamedFault(what, _how_to_mend("AlterConfigs")) if wrong else None


def _satisfies(value: str, required: str) -> bool:
    return int(value) >= int(required) if required.isdigit() else value == required


async def _alter(
    admin: AIOKafkaAdminClient, found: _TopicDescription, changes: dict[str, str]
) -> type[BrokerResponseError] | None:
    """Change some settings, or return why not. The request replaces all, so it repeats the rest."""
    failure = None
    for preferred in [{}] if found.own else _preferences(found.topic):
        settings = preferred | found.own | changes
        resource = ConfigResource(ConfigResourceType.TOPIC, found.name, settings)
        [answer] = await admin.alter_configs([resource])
        [(code, *_)] = answer.resources
        failure = for_code(code) if code else None
        if failure not in _SETTING_REFUSED:
            break
    return failure


def _check_replicas(
    found: _TopicDescription, setting: int | None, brokers: int
) -> _UnnamedFault | None:
    wanted = setting or min(SAFE_REPLICATION, brokers)
    if found.replicas >= wanted:
        return None
    return _UnnamedFault(
        f"{found.replicas} of {wanted} replicas",
        "Add replicas with kafka-reassign-partitions, "
        f"or accept this with FLIPLOG_KAFKA_REPLICATION={found.replicas}.",
    )


def _how_to_mend(right: str) -> str:
    return f"The command service and `fliplog db upgrade` mend this, given {right} on the topic."
