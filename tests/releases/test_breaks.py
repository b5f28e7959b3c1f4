"""The check of a released surface accepts a break that the changelog lists, and no other."""

from pathlib import Path

import pytest

from tests.releases.breaks import broken_promises, listed_after, name_of, unlisted_breaks

RELEASED = set((Path(__file__).parent / "1.1" / "surface.txt").read_text().splitlines())


def without(*beginnings):
    gone = {line for line in RELEASED if line.startswith(beginnings)}
    assert gone
    return RELEASED - gone


def unlisted(current, *items, release="2.0 (unreleased)", section="Breaks"):
    changelog = "\n".join(["# Changelog", f"## {release}", f"### {section}", *items, "## 1.0"])
    return list(unlisted_breaks(RELEASED, current, listed_after("1.1", changelog)))


def test_a_lost_option_or_a_new_demand_breaks_a_promise_and_a_new_command_does_not():
    released = {"fliplog a exists", "fliplog a takes --x", "fliplog a needs --x"}
    current = {"fliplog a exists", "fliplog a needs --y", "fliplog b exists", "fliplog b needs --y"}
    assert broken_promises(released, current) == ["fliplog a needs --y", "fliplog a takes --x"]


@pytest.mark.parametrize(
    ("lost", "name"),
    [
        ("fliplog tournament run takes --link,", "fliplog tournament run --link"),
        ("fliplog connect takes --protocol gtp", "fliplog connect --protocol gtp"),
        ("fliplog match show {annulled} --json gives $.size", "fliplog match show --json size"),
        ("fliplog match list --json gives $[].size", "fliplog match list --json size"),
        ("fliplog leaderboard --csv has 1:", "fliplog leaderboard --csv rank"),
        ("FLIPLOG_PROXY_HOPS ", "FLIPLOG_PROXY_HOPS"),
        ("GET /v1/leaderboard takes the query size", "GET /v1/leaderboard?size"),
        ("GET /v1/matches/{} answer has $.size", "GET /v1/matches/{id} size"),
        ("GET /v1/matches/{match} 200 gives $.size", "GET /v1/matches/{id} size"),
        ("POST /v1/tournaments body has $.games", "POST /v1/tournaments body games"),
        ("GET /play answers", "GET /play 303"),
        ("schema note has $.fault.kind = too_slow", "schema note fault.kind too_slow"),
        ("fliplog.client.run takes opponent", "fliplog.client.run(opponent)"),
        ("metric fliplog_table_bytes ", "fliplog_table_bytes"),
    ],
)
def test_a_break_fails_until_it_is_listed_by_its_name(lost, name):
    assert unlisted(without(lost)) == [name]
    assert unlisted(without(lost), f"- `{name}`: gone. Do without it.") == []


def test_every_released_line_has_a_name():
    assert all(map(name_of, RELEASED))


def test_a_new_demand_is_listed_like_a_loss():
    current = RELEASED | {"fliplog export needs --format"}
    assert unlisted(current) == ["fliplog export --format"]
    assert unlisted(current, "- `fliplog export --format`: now required. Give it.") == []


def test_an_item_may_list_several_names_over_several_lines():
    current = without("FLIPLOG_PROXY_HOPS ", "GET /v1/matches/{} answer has $.size")
    item = "- `FLIPLOG_PROXY_HOPS` and `GET /v1/matches/{match}\n  size`: gone."
    assert unlisted(current, item) == []


@pytest.mark.parametrize(
    "item",
    [
        "- `fliplog tournament run`: sandboxes its entrants. Add `--no-sandbox`.",
        "- `fliplog`: faster.",
        "- `--link`: gone.",
        "- `fliplog tournament resume --link`: gone.",
        "- `fliplog tournament run --lin`: gone.",
        "- `fliplog tournament run --seed`: gone. Use `fliplog tournament run --link`: it stays.",
        "- `fliplog tournament run --link`:",
    ],
)
def test_another_name_a_passing_mention_or_a_bare_name_excuses_nothing(item):
    current = without("fliplog tournament run takes --link,")
    assert unlisted(current, item) == ["fliplog tournament run --link"]


def test_what_is_wholly_gone_is_listed_once_with_all_its_parts():
    current = without("fliplog agent stats ", "fliplog agent inbox exists")
    assert unlisted(current, "- `fliplog agent stats`: gone.") == ["fliplog agent inbox"]


@pytest.mark.parametrize(
    ("release", "section", "accepted"),
    [
        ("1.10", "Breaks", True),
        ("1.1", "Breaks", False),
        ("1.0", "Breaks", False),
        ("2.0", "Additions", False),
    ],
)
def test_only_the_breaks_of_a_later_release_count(release, section, accepted):
    current, item = without("FLIPLOG_PROXY_HOPS "), "- `FLIPLOG_PROXY_HOPS`: gone."
    assert (unlisted(current, item, release=release, section=section) == []) == accepted
