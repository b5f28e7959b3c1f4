-- The append function as the migrations leave it; a test holds the two equal. To change it, edit
-- this file and put a copy in a new migration.
--
-- Appends a batch: its receipts and events, or nothing. Being one statement, it holds no lock
-- while it waits for a client. Events arrive in order of partition.
CREATE OR REPLACE FUNCTION fliplog_append(
    seen_streams text[], seen_versions int[],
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

    IF EXISTS (
        SELECT FROM unnest(seen_streams, seen_versions) AS seen (stream_id, version)
        WHERE seen.version <> coalesce(
            (SELECT max(version) FROM events WHERE stream_id = seen.stream_id), 0
        )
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
