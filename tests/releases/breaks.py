"""Breaks of a release's public surface, and whether the changelog lists them.

Each line of a surface has a name that a user would know it by, such as `fliplog export --all`.
The changelog lists a break by that name, at the start of an item under a release's "Breaks".
"""

import re

# The first pattern that matches a whole line of a surface gives its name.
NAMES = (
    (r"metric (\S+) .*", r"\1"),
    (r"(fliplog\.\S+) (?:takes|needs) (\w+).*", r"\1(\2)"),
    (r"(fliplog\.\S+) is a .*", r"\1"),
    (r"(.*) exists", r"\1"),
    (r"(.*) answers (\d+)", r"\1 \2"),
    (r"(.*) (?:takes|needs) the query (.*)", r"\1?\2"),
    (r"(.*) (?:takes|needs) the (.*)", r"\1 \2"),
    (r"(.*?)(?:\?\S+)?(?: \d{3})? gives \$\.?(\S*).*", r"\1 \2"),
    (r"(.*?)(?: answer)? (?:has|needs) \$\.?(\S*)(?: =( .*))?", r"\1 \2\3"),
    (r"(.*) has \d+: (.*)", r"\1 \2"),
    (r"(.*?) (?:takes|needs) (.*?)(?:, by default .*)?", r"\1 \2"),
)
# Names in backticks, a colon, and then what to do.
ITEM = re.compile(r"- ((?:`[^`]+`(?:,? and |, )?)+): \S")


def broken_promises(released, current):
    """What a release offered and is gone, and what its callers are newly asked for."""
    gone = {line for line in released - current if " needs " not in line}
    demands = {line for line in current - released if " needs " in line}
    return sorted(gone | {line for line in demands if _was_offered(line, released)})


def unlisted_breaks(released, current, listed):
    """The broken lines that none of the `listed` names stands for, under the names that would.

    A name stands for its parts too, such as a command's options, but only if all of it is gone.
    """
    named = {_words(name) for name in listed}
    remaining = {whole for line in current for whole in _wholes(name_of(line))}
    unlisted = {}
    for line in broken_promises(released, current):
        name = name_of(line)
        if _words(name) not in named and not (_wholes(name) - remaining) & named:
            unlisted.setdefault(name, []).append(line)
    return unlisted


def listed_after(version, changelog):
    """The names that a changelog lists under the breaks of the releases after this one."""
    names = []
    for release in re.split(r"(?m)^## ", changelog)[1:]:
        breaks = re.search(r"(?ms)^### Breaks$(.*?)(?=^### |\Z)", release)
        if breaks and _numbers(release.split()[0]) > _numbers(version):
            for item in re.split(r"(?m)^(?=- )", breaks[1]):
                if start := ITEM.match(" ".join(item.split())):
                    names += re.findall("`([^`]+)`", start[1])
    return names


def name_of(line):
    """The name by which the changelog lists a break of this line of a surface."""
    for pattern, name in NAMES:
        if found := re.fullmatch(pattern, line):
            without_ids = re.sub(r" \{\w+\}|\[\]", "", found.expand(name))
            return re.sub(r"\{\w*\}", "{id}", without_ids).replace(" .", " ").strip()
    raise ValueError(f"No pattern in NAMES matches {line!r}.")


def _words(name):
    """A name in its parts. A route's placeholders may be called anything."""
    return tuple(re.findall(r"\??[^ .()?]+", re.sub(r"\{\w*\}", "{}", name)))


def _wholes(name):
    """The words of a name, and of each thing that it is a part of."""
    words = _words(name)
    return {words[:length] for length in range(1, len(words) + 1)}


def _numbers(version):
    return tuple(map(int, version.split(".")))


def _was_offered(demand, released):
    owner, _, what = demand.partition(" needs ")
    parent = what.rpartition(".")[0]
    if parent not in ("", "$"):  # A key inside another is asked only of those who send that one.
        return f"{owner} has {parent}" in released
    return any(line.startswith((f"{owner} exists", f"{owner} has ")) for line in released)
