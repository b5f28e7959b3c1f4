-- Least-privilege roles, one for each service. Run this in Fliplog's database after every
-- `fliplog db upgrade`, as the tables' owner; the first run also needs CREATEROLE:
--
--     psql "$FLIPLOG_DATABASE_URL" -v ON_ERROR_STOP=1 -f deploy/roles.sql
--
-- The roles have no password until you give them one, as with psql's \password.
BEGIN;

DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY[
        'command', 'projector', 'gateway', 'bot', 'arena', 'host', 'serve', 'reader'
    ] LOOP
        IF to_regrole('fliplog_' || name) IS NULL THEN
            EXECUTE format('CREATE ROLE %I LOGIN', 'fliplog_' || name);
        END IF;
        -- The database holds no secret, so every role may read all that is not private.
        EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), 'fliplog_' || name);
        EXECUTE format('GRANT USAGE ON SCHEMA %I TO %I', current_schema(), 'fliplog_' || name);
        EXECUTE format(
            'GRANT SELECT ON ALL TABLES IN SCHEMA %I TO %I', current_schema(), 'fliplog_' || name
        );
        -- Students' names and sources are private. What a service needs is granted below.
        EXECUTE format(
            'REVOKE ALL ON programs, program_setups, program_ids, uploads, roster_rows FROM %I',
            'fliplog_' || name
        );
    END LOOP;
END
$$;

-- Appending to the log. The gateway does so for operators' commands and new matches.
GRANT INSERT ON events, receipts
    TO fliplog_command, fliplog_gateway, fliplog_arena, fliplog_host, fliplog_serve;
GRANT UPDATE ON heads
    TO fliplog_command, fliplog_gateway, fliplog_arena, fliplog_host, fliplog_serve;
GRANT INSERT, DELETE ON refusals TO fliplog_command, fliplog_gateway, fliplog_serve;
GRANT INSERT, UPDATE, DELETE ON allowances TO fliplog_command, fliplog_gateway, fliplog_serve;

-- Open tournaments. The gateway takes uploads, and lets operators download and erase them.
GRANT SELECT, INSERT, DELETE ON uploads TO fliplog_gateway, fliplog_serve;
GRANT SELECT, INSERT, UPDATE, DELETE ON program_setups TO fliplog_gateway, fliplog_serve;
GRANT SELECT, DELETE ON roster_rows TO fliplog_gateway, fliplog_serve;
GRANT UPDATE (text, fault_details, size, dropped) ON notes TO fliplog_gateway, fliplog_serve;
GRANT INSERT, UPDATE ON rating_samples
    TO fliplog_arena, fliplog_host, fliplog_gateway, fliplog_serve;
-- The host builds uploads and the bots to beat. It sees no batch tournament's hand-ins.
GRANT SELECT ON uploads, program_setups, programs TO fliplog_host, fliplog_serve;
GRANT UPDATE (kind, build_log) ON uploads TO fliplog_host, fliplog_serve;
ALTER TABLE programs ENABLE ROW LEVEL SECURITY;
DROP POLICY IF EXISTS bots_to_beat ON programs;
CREATE POLICY bots_to_beat ON programs FOR SELECT TO fliplog_host, fliplog_serve USING ((
    SELECT json_typeof(body::json #> '{data,season}') = 'object' FROM events
    WHERE stream_id = 'tournament:' || programs.tournament_id AND version = 1
));

-- Notes.
GRANT INSERT ON notes TO fliplog_command, fliplog_gateway, fliplog_host, fliplog_serve;
GRANT INSERT, UPDATE ON note_usage TO fliplog_command, fliplog_gateway, fliplog_host, fliplog_serve;
-- They are private, and these roles have no use for them.
REVOKE SELECT ON notes FROM fliplog_bot, fliplog_projector;

-- Projections.
GRANT UPDATE ON cursors TO fliplog_projector, fliplog_serve;
GRANT INSERT ON left_out_streams TO fliplog_projector, fliplog_serve;
GRANT INSERT, UPDATE ON agents, seeks, tournaments, matches, snapshots
    TO fliplog_projector, fliplog_serve;
GRANT INSERT, UPDATE, DELETE ON turns TO fliplog_projector, fliplog_serve;

-- The results tree.
GRANT INSERT ON tree_leaves, tree_hashes TO fliplog_projector, fliplog_serve;
GRANT UPDATE ON tree_cursors TO fliplog_projector, fliplog_serve;

-- Noting whether the log went back in a failover. No row of this table can be changed that way.
GRANT INSERT ON meta
    TO fliplog_command, fliplog_projector, fliplog_gateway, fliplog_arena, fliplog_host,
    fliplog_serve;

-- Signs of life.
GRANT INSERT, UPDATE ON heartbeats
    TO fliplog_command, fliplog_projector, fliplog_gateway, fliplog_serve;
GRANT DELETE ON heartbeats TO fliplog_command, fliplog_gateway, fliplog_serve;
GRANT INSERT ON outages, stalls
    TO fliplog_command, fliplog_projector, fliplog_gateway, fliplog_serve;
GRANT DELETE ON stalls TO fliplog_command, fliplog_serve;
GRANT INSERT, UPDATE, DELETE ON clocks
    TO fliplog_command, fliplog_projector, fliplog_gateway, fliplog_arena, fliplog_host,
    fliplog_serve;
GRANT INSERT, UPDATE ON presence TO fliplog_command, fliplog_gateway, fliplog_serve;
GRANT INSERT, UPDATE, DELETE ON instances
    TO fliplog_projector, fliplog_gateway, fliplog_arena, fliplog_host, fliplog_serve;

COMMIT;
