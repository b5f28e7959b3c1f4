-- The append function as the migrations leave it; a test holds the two equal. To change it, edit
-- this file and put a copy in a new migration.
--
-- Appends a batch: its receipts and events, or nothing. Being one statement, it holds no lock
-- while it waits for a client. Events arrive in order of partition.
CREATE OR REPLACE FUNCTION fliplog_append(
    seen_streams text[], seen_versions int[], seen_hashes text[],
    partitions smallint[], streams text[], versions int[], types text[], bodies text[],
    digests bytea[],
    agents text[], commands text[], match_ids text[], codes text[], messages text[],
    turn_numbers int[], results text[], entered bigint[], sents text[]
) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    head record;
    digest bytea;
    at_position bigint;
    running bytea;
    positions bigint[] := '{}';
    hashes bytea[] := '{}';
    done int := 0;
BEGIN
    -- Each head stays locked until the commit, so a partition's positions commit in order.
    FOR head IN
        SELECT * FROM heads WHERE partition = ANY(partitions) ORDER BY partition FOR UPDATE
    LOOP
        at_position := head.position;
        running := head.log_hash;
        FOREACH digest IN ARRAY
            digests[done + 1 : done + cardinality(array_positions(partitions, head.partition))]
        LOOP
            done := done + 1;
            at_position := at_position + 1;
            running := sha256(running || digest);
            positions[done] := at_position;
            hashes[done] := running;
        END LOOP;
        UPDATE heads SET position = at_position, log_hash = running
        WHERE partition = head.partition;
    END LOOP;

    -- The version alone would pass a stream that went back in a failover and has grown again.
    IF EXISTS (
        SELECT FROM unnest(seen_streams, seen_versions, seen_hashes) AS seen (id, version, hash)
        LEFT JOIN LATERAL (
            SELECT version, encode(sha256(convert_to(body, 'UTF8')), 'hex') AS hash FROM events
            WHERE stream_id = seen.id ORDER BY version DESC LIMIT 1
        ) AS last ON true
        WHERE seen.version <> coalesce(last.version, 0) OR seen.hash <> coalesce(last.hash, '')
    ) THEN
        RAISE unique_violation;
    END IF;

    INSERT INTO receipts SELECT * FROM unnest(
        agents, commands, match_ids, codes, messages, turn_numbers, results, entered, sents
    );
    INSERT INTO events SELECT * FROM unnest(
        partitions, positions, streams, versions, types, bodies, hashes
    );
    RETURN true;
EXCEPTION WHEN unique_violation THEN
    RETURN false;
END
$$
