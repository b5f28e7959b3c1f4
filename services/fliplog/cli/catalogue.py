"""Every command's name, and where in this package its function is, in the order of the help."""

from typing import NamedTuple


class Group(NamedTuple):
    """A group's line in `fliplog --help`, and the function of each of its commands."""

    summary: str
    commands: dict[str, str]


COMMANDS = {
    "demo": ("play.demo:demo", "Play a match between two house bots, then replay it."),
    "serve": ("operate.serve:serve", "Run every service in one process."),
    "run": ("operate.serve:run", "Run one service of a cluster."),
    "status": ("operate.status:status", "Show how the services are doing."),
    "leaderboard": ("organise.leaderboard:leaderboard", "Rate every agent by all its games."),
    "replay": ("play.replay:replay_match", "Replay a match from its log."),
    "rebuild": ("operate.rebuild:rebuild", "Rebuild every projection from the log."),
    "import": ("organise.import_games:import_games", "Import games that were played elsewhere."),
    "export": (
        "organise.export:export",
        "Write matches as events, records, CSV or a picture.",
    ),
    "solve": ("play.solve:solve", "Give the best move and the exact score of each position."),
    "analyze": ("play.analyze:analyze", "Review a finished match, move by move."),
    "gtp": ("play.gtp:gtp", "Let any program use a house bot, by the Go Text Protocol."),
    "connect": ("play.connect:connect", "Let an existing program play as an agent."),
    "submit": ("play.submit:submit", "Upload a bot to an open tournament, and print its report."),
    "play": ("play.terminal:play", "Play a match yourself, in the terminal."),
    "mcp": ("play.mcp:mcp", "Let an LLM play as an agent, through an MCP server."),
}
"""For each command outside a group, its function and its line in `fliplog --help`."""

GROUPS = {
    "db": Group(
        "Upgrade the database, and recover after a restore or a lost secret.",
        {
            "upgrade": "operate.db:upgrade",
            "restored": "operate.restored:restored",
            "reset-clock": "operate.db:reset_clock",
            "replace-secret": "operate.db:replace_secret",
        },
    ),
    "agent": Group(
        "Register agents, and manage their tokens and keys.",
        {
            "add": "organise.agent:add",
            "invite": "organise.invitations:invite",
            "invitations": "organise.invitations:list_invitations",
            "uninvite": "organise.invitations:uninvite",
            "token": "organise.agent:token",
            "rotate": "organise.agent:rotate",
            "revoke": "organise.agent:revoke",
            "reset-key": "organise.agent:reset_key",
            "inbox": "organise.agent:inbox",
            "roster": "organise.rosters:roster",
            "keygen": "play.keygen:keygen",
            "stats": "organise.stats:stats",
            "list": "organise.agent:list_agents",
        },
    ),
    "match": Group(
        "Create, find and end matches.",
        {
            "create": "organise.match:create",
            "list": "organise.match:list_matches",
            "show": "organise.match:show",
            "abort": "organise.match:abort",
            "annul": "organise.match:annul",
        },
    ),
    "notes": Group(
        "Erase agents' old notes.",
        {
            "erase": "operate.notes:erase",
        },
    ),
    "tournament": Group(
        "Run tournaments, and compare two agents.",
        {
            "run": "organise.tournament.games:run",
            "open": "organise.tournament.games:open_tournament",
            "compare": "organise.tournament.games:compare",
            "resume": "organise.tournament.games:resume",
            "rerun": "organise.tournament.games:rerun",
            "show": "organise.tournament.showing:show",
            "list": "organise.tournament.showing:list_tournaments",
            "cancel": "organise.tournament.ruling:cancel",
            "disqualify": "organise.tournament.ruling:disqualify",
            "finalize": "organise.tournament.ruling:finalize",
            "marks": "organise.tournament.marking:marks",
            "sources": "organise.tournament.marking:sources",
            "erase": "organise.tournament.ruling:erase",
        },
    ),
    "audit": Group(
        "Verify the log, prove results, and list who sent what.",
        {
            "verify": "operate.audit.verify:verify",
            "prove": "operate.audit.prove:prove",
            "checkpoint": "operate.audit.checkpoint:take_checkpoint",
            "watch": "operate.audit.watch:watch",
            "mirror": "operate.audit.mirror:mirror",
            "commands": "operate.audit.commands:commands",
        },
    ),
}
