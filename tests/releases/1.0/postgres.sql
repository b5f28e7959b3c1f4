SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.fliplog_append(seen_streams text[], seen_versions integer[], partitions smallint[], streams text[], versions integer[], types text[], bodies text[], digests bytea[], agents text[], commands text[], match_ids text[], codes text[], messages text[], turn_numbers integer[], results text[], entered bigint[], sents text[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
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
$$;
CREATE FUNCTION public.fliplog_refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN RAISE EXCEPTION USING MESSAGE = TG_TABLE_NAME || ' is append-only'; END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.agents (
    agent_id text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL,
    revoked boolean NOT NULL,
    registered_at bigint NOT NULL
);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.cursors (
    partition smallint NOT NULL,
    projected bigint NOT NULL,
    published bigint NOT NULL
);
CREATE TABLE public.events (
    partition smallint NOT NULL,
    "position" bigint NOT NULL,
    stream_id text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    type text NOT NULL,
    body text NOT NULL,
    log_hash bytea NOT NULL
);
CREATE TABLE public.heads (
    partition smallint NOT NULL,
    "position" bigint NOT NULL,
    log_hash bytea NOT NULL
);
CREATE TABLE public.heartbeats (
    service text NOT NULL COLLATE pg_catalog."C",
    partition smallint NOT NULL,
    beat_at bigint NOT NULL
);
CREATE TABLE public.instances (
    service text NOT NULL COLLATE pg_catalog."C",
    instance_id text NOT NULL COLLATE pg_catalog."C",
    seen_at bigint NOT NULL,
    address text NOT NULL
);
CREATE TABLE public.matches (
    match_id text NOT NULL COLLATE pg_catalog."C",
    partition smallint NOT NULL,
    black text NOT NULL COLLATE pg_catalog."C",
    white text NOT NULL COLLATE pg_catalog."C",
    size smallint NOT NULL,
    origin text NOT NULL,
    created_at bigint NOT NULL,
    version integer NOT NULL,
    turn_number integer NOT NULL,
    black_discs smallint NOT NULL,
    white_discs smallint NOT NULL,
    winner_mark text,
    reason text,
    ended_at bigint,
    annulled boolean NOT NULL,
    board text NOT NULL,
    black_view text NOT NULL,
    white_view text NOT NULL
)
WITH (toast_tuple_target='8160', fillfactor='45');
CREATE TABLE public.meta (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL
);
CREATE TABLE public.outages (
    ended_at bigint NOT NULL,
    began_at bigint NOT NULL,
    service text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.receipts (
    agent_id text NOT NULL COLLATE pg_catalog."C",
    command_id text NOT NULL COLLATE pg_catalog."C",
    match_id text COLLATE pg_catalog."C",
    code text,
    message text,
    turn_number integer,
    result text,
    entered_at bigint NOT NULL,
    sent text NOT NULL
);
CREATE TABLE public.refusals (
    source text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    refused_at bigint NOT NULL,
    match_id text COLLATE pg_catalog."C",
    sample text NOT NULL
);
CREATE TABLE public.seeks (
    seek_id text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.tournaments (
    tournament_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    format text NOT NULL,
    entrants integer NOT NULL,
    status text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE public.turns (
    match_id text NOT NULL COLLATE pg_catalog."C",
    partition smallint NOT NULL,
    agent_id text NOT NULL COLLATE pg_catalog."C",
    turn_number integer NOT NULL,
    offered_at bigint NOT NULL,
    allowance_ms bigint NOT NULL,
    bank_ms bigint
)
WITH (fillfactor='45');
COPY public.agents (agent_id, role, revoked, registered_at) FROM stdin;
random	house	f	1798207887709
classic	house	f	1798207887709
master	house	f	1798207887709
alice	player	f	1798207887858
bob	player	f	1798207887865
gone	player	t	1798207887867
greedy	house	f	1798207887709
positional	house	f	1798207887709
\.
COPY public.alembic_version (version_num) FROM stdin;
0001
\.
COPY public.cursors (partition, projected, published) FROM stdin;
0	42	42
1	19	19
\.
COPY public.events (partition, "position", stream_id, version, type, body, log_hash) FROM stdin;
0	1	agent:random	1	AgentRegistered	{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T14:11:27.709Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"3236e0decfb2f187aa8014f9c5373f2e"},"prevHash":null}	\\xde37ff8fcfeaf5c3fdaedb2f9f3a8bb1f4afc1aee845d8020654a3da8889989f
0	2	agent:classic	1	AgentRegistered	{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T14:11:27.709Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"ca0082f3131390dda8aa6b37199b4810"},"prevHash":null}	\\xe754530c5a1b43390439c0b1cf40586a793fd61d37dab56a3ff1b5a5ba3f67d1
0	3	agent:master	1	AgentRegistered	{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T14:11:27.709Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"8b1a7281324ea2127f0e72ea5e8d26ea"},"prevHash":null}	\\x643280b13cb152849fb7cd71b9f972144ef897c3e010b01576dbe4d6f89c760d
1	1	agent:greedy	1	AgentRegistered	{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T14:11:27.709Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"aabe00f9520139f67b1b99f8c49956aa"},"prevHash":null}	\\x97ede6d790e97fee78291a3dc75fb03059708868727bf2a56c630782edc60c95
1	2	agent:positional	1	AgentRegistered	{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T14:11:27.709Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"2e476c4ed0899479563845e8f1f71e5f"},"prevHash":null}	\\x8ddd5858902fa4b5b19650d433afa0cf7b79dc15bcece3e85cc898b8d2b0f76c
0	4	agent:alice	1	AgentRegistered	{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T14:11:27.858Z","actor":"@cli:operator","commandId":"57b36d2cabec585b83d00f21","data":{"agentId":"alice","role":"player","salt":"418ea79940ff9629785a634bab006770"},"prevHash":null}	\\x4253a7153af43d566ca8eb737968e7cab88e9913bfe02456686e4aa5efc7c268
0	5	agent:bob	1	AgentRegistered	{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T14:11:27.865Z","actor":"@cli:operator","commandId":"bcf658e25784baca00057c3e","data":{"agentId":"bob","role":"player","salt":"58312e42e6cfb64957f1f557196e2d51"},"prevHash":null}	\\x930dbc0892bae1b531aba53da9c4d44675ccc0705fa4a43001b11c079f95b3ee
0	6	agent:gone	1	AgentRegistered	{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T14:11:27.867Z","actor":"@cli:operator","commandId":"5a9e3f931c2c31ef1074cd55","data":{"agentId":"gone","role":"player","salt":"4bc2c7d7b73438d97698a867cb30acef"},"prevHash":null}	\\x9780da5ce21f96849c1c5e3157a2056f5baacd1181f57c4935456871e2127729
0	7	agent:gone	2	KeyRotated	{"streamId":"agent:gone","version":2,"type":"KeyRotated","schema":1,"at":"2026-12-25T14:11:27.868Z","actor":"@cli:operator","commandId":"7bbf4d672de568617d99032d","data":{"salt":"74644cef49f3eda37a8d32faeddf7396"},"prevHash":"93aad20c7e84c237dff06182a0c4c90cfd08d3e143cffbd77c5dac59cdebb122"}	\\x64c64c97761921c4efa2dfaebf721116eccd22b58e02fa95f191f7d08f21008b
0	8	agent:gone	3	AgentRevoked	{"streamId":"agent:gone","version":3,"type":"AgentRevoked","schema":1,"at":"2026-12-25T14:11:27.869Z","actor":"@cli:operator","commandId":"099685f12ac1781cc4751e97","data":{},"prevHash":"500065e07d41bc1d756a15e9898d922eabd2f2b50094f8b8e2b9301840ee2846"}	\\x5505d6266e220b722ffb23a85e6696a36c8fae038e828fe80cebef487d6cade0
0	9	importedgame	1	MatchCreated	{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T14:11:27.870Z","actor":"@cli:operator","commandId":"4c7f92ad402082b22416207c","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}	\\x920f4659f31fe917d8b1af0c00310425596bcf67f30fad3bb87037c065e97cff
0	10	importedgame	2	TurnSkipped	{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2026-12-25T14:11:27.870Z","actor":"@cli:operator","commandId":"4c7f92ad402082b22416207c","data":{"mark":"W"},"prevHash":"743c382c02c5c22d036993072cf638449942c2986262c2675549917d96114e61"}	\\xa6c218722f5fb455e984e5ae973fd314d5253b8e05704f7f5fbe83792bd9ddad
0	11	importedgame	3	DiscPlaced	{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:27.870Z","actor":"@cli:operator","commandId":"4c7f92ad402082b22416207c","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"c768c35a0c2b4e31a6818a817d4c9e36087ac8fd3f4aae54ca711b255867b3c4"}	\\xfa35e91d3fbbf095a2ff34211aed7537a4a5084b94cd5f4fa2b5a9727da88021
0	12	importedgame	4	MatchEnded	{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T14:11:27.870Z","actor":"@cli:operator","commandId":"4c7f92ad402082b22416207c","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"06ba96df5fa109f2305a5767df580f526decfa97d47f13767a15f92c072d0166"}	\\x4f3f12ea8a6173c3e510a5cb577ba57a943f0a0842f91225e1ad854b8388727c
0	13	6ij3ggofi4fs5ihp	1	MatchCreated	{"streamId":"6ij3ggofi4fs5ihp","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T14:11:27.870Z","actor":"@cli:operator","commandId":"0bd1d989bc78cd26d813dc6c","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xc4a93fd65db74129817ca396cac340ecfe6d4d73a58e7131517d23278bdf0e67
0	14	6ij3ggofi4fs5ihp	2	MatchEnded	{"streamId":"6ij3ggofi4fs5ihp","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T14:11:27.871Z","actor":"@cli:operator","commandId":"03eaecfa4304ab466c96ac23","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"340722b5f5948ffccaedebf53e298ddd527818d4b06cebf55cc6ae945b93d0ac"}	\\x2f2c09bfc6ee14f3a5c4d5f604dbc3e0b346287169af50537d2bbac596eb73b9
1	3	bq5hmscqgb7wx2ud	1	MatchCreated	{"streamId":"bq5hmscqgb7wx2ud","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T14:11:27.872Z","actor":"@cli:operator","commandId":"5345551775667eec728943c8","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xded9044d8762977db424d95ad5a9a07bf3bc58e54f738738ac1d5f995158baa4
1	4	bq5hmscqgb7wx2ud	2	DiscPlaced	{"streamId":"bq5hmscqgb7wx2ud","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:27.872Z","actor":"@cli:operator","commandId":"5345551775667eec728943c8","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"bc253721b230714360327fdfdaa419ffbbf7876a960d106c01a3e57f3d9b4384"}	\\xf6fff87e24d635837d2cb368549c091b1c232104c457f66be8d822bd94a855af
1	5	kjpdmgap6rvnpayh	1	MatchCreated	{"streamId":"kjpdmgap6rvnpayh","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T14:11:27.872Z","actor":"@cli:operator","commandId":"96478fd074d777ee53cee2dc","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}	\\x2727714993f1637ab2e1eaa8e1c6e53103e7944a00e70d1707f7640782392ba4
1	6	bq5hmscqgb7wx2ud	3	PlayerResigned	{"streamId":"bq5hmscqgb7wx2ud","version":3,"type":"PlayerResigned","schema":1,"at":"2026-12-25T14:11:27.873Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"cb97df91cebab7c58364434f375fa620cb4646c17f692b33ad90b92bb71a88fd"}	\\xf4bbc678855cd55a098b0da94008abe510b8496fb93800d0cee0f5fc9ec22b3b
1	7	bq5hmscqgb7wx2ud	4	MatchEnded	{"streamId":"bq5hmscqgb7wx2ud","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T14:11:27.873Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"3133c94a72c75e8bf9e4e4d3e4a3215b0205c9596b63f0eaf8049d215e65e10e"}	\\x8ce5f2693be878444f2cee46dba0bae0df9103216b6f5ebad5122a394b7d0d3c
1	8	bq5hmscqgb7wx2ud	5	MatchAnnulled	{"streamId":"bq5hmscqgb7wx2ud","version":5,"type":"MatchAnnulled","schema":1,"at":"2026-12-25T14:11:27.876Z","actor":"@cli:operator","commandId":"9bb2176afb9b374b59fd9a85","data":{"reason":"A false start"},"prevHash":"8ef54f20c26837c2f8df42524928484f4866e0b4c0167c55c24ac0d9ae5bac5d"}	\\xdd92a250a44d5cfae16d0c73205134f50ffb87aad528c612f5a7980af286dd69
1	9	kjpdmgap6rvnpayh	2	MoveRejected	{"streamId":"kjpdmgap6rvnpayh","version":2,"type":"MoveRejected","schema":1,"at":"2026-12-25T14:11:27.880Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"80ef96f9828a724e1fe9fed51140c292ef1e3540387dc35d8a1509b02cdd0079"}	\\x140a410522473fecb2817c8ec9361f171ccecb3f73a204751c7d1057966a2c93
1	10	kjpdmgap6rvnpayh	3	MatchEnded	{"streamId":"kjpdmgap6rvnpayh","version":3,"type":"MatchEnded","schema":1,"at":"2026-12-25T14:11:27.880Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"246e44d2653fed53cbf10c885811452b76bfaf8b524dc2c29ad3a6102404ccbe"}	\\xaa521cb6182ca978443ea5eb4ba9e527edca0df04cac54d184fefda4009cdccd
0	15	tournament:rkkkrkfq7t4skzuq	1	TournamentCreated	{"streamId":"tournament:rkkkrkfq7t4skzuq","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-25T14:11:27.881Z","actor":"@cli:operator","commandId":"2ea0123e26579aee440b0558","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["d3d4"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}	\\x9084544f6aedbcf12ec37e4bf25f16c8a04c9a745a62a1365ed94f41afb03d3f
0	16	tournament:rkkkrkfq7t4skzuq	2	GameStarted	{"streamId":"tournament:rkkkrkfq7t4skzuq","version":2,"type":"GameStarted","schema":1,"at":"2026-12-25T14:11:27.882Z","actor":"@cli:operator","commandId":"925bcb3bc5830494d379aa0d","data":{"game":1,"black":"alice","white":"bob","matchId":"di2ahglu2ox6ygkr"},"prevHash":"c04e2b7cf107eb75d2c20e37ee3d3fc3874796c76d78e7515b8655cb45f20a13"}	\\x1c228b89ccdf4794a0f18c471689af1df416f4b77dc3e8e6b0d93729db01ae0f
1	11	di2ahglu2ox6ygkr	1	MatchCreated	{"streamId":"di2ahglu2ox6ygkr","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T14:11:27.882Z","actor":"@cli:operator","commandId":"925bcb3bc5830494d379aa0d","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"rkkkrkfq7t4skzuq","game":"1"}},"maxIllegalMoves":null},"prevHash":null}	\\x04111091086a385e75b6a1d70ee4b6db8b4f387685c5343f5a0e5c40964067a8
1	12	di2ahglu2ox6ygkr	2	DiscPlaced	{"streamId":"di2ahglu2ox6ygkr","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:27.882Z","actor":"@cli:operator","commandId":"925bcb3bc5830494d379aa0d","data":{"mark":"B","row":2,"col":3,"flipped":[[2,2]],"chargedMs":0,"opening":true},"prevHash":"2e542e885ef676803e1b13227b653feedd17f673ef57bd5e46d0997f151012a3"}	\\x774518ad11d8a195987da4d013481f3e6097be74b16ba690367a2f698e1b5ad2
1	13	di2ahglu2ox6ygkr	3	DiscPlaced	{"streamId":"di2ahglu2ox6ygkr","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:27.882Z","actor":"@cli:operator","commandId":"925bcb3bc5830494d379aa0d","data":{"mark":"W","row":3,"col":3,"flipped":[[2,2]],"chargedMs":0,"opening":true},"prevHash":"565c5029e923cd49ff179c94ff6397547c6b0f5906f053f86ae34dd5b2472e9c"}	\\x8cb382b5003e19887c039075c118d79f5c918ae22f2fd52a546f612ce90eb5c0
0	17	tournament:rkkkrkfq7t4skzuq	3	GameStarted	{"streamId":"tournament:rkkkrkfq7t4skzuq","version":3,"type":"GameStarted","schema":1,"at":"2026-12-25T14:11:27.883Z","actor":"@cli:operator","commandId":"fcc3c703b979367daec4e0dc","data":{"game":2,"black":"bob","white":"alice","matchId":"nxiqmg5xua7wjpks"},"prevHash":"5f506ae6e8b91ecdfd68f1b1dbbdf513a12b819973f1b7c63204f93cfec65679"}	\\x8a38625cc1d7cd108a9e2f5ea34b86def477bc2ec42c9a08ce2ec2221dab332b
0	18	nxiqmg5xua7wjpks	1	MatchCreated	{"streamId":"nxiqmg5xua7wjpks","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T14:11:27.883Z","actor":"@cli:operator","commandId":"fcc3c703b979367daec4e0dc","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"alice"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"rkkkrkfq7t4skzuq","game":"2"}},"maxIllegalMoves":null},"prevHash":null}	\\xdb9ee8d2e0e2141b78974f8ee7831ddda8e62869587e520ebf108f9beb0b99ce
0	19	nxiqmg5xua7wjpks	2	DiscPlaced	{"streamId":"nxiqmg5xua7wjpks","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:27.883Z","actor":"@cli:operator","commandId":"fcc3c703b979367daec4e0dc","data":{"mark":"B","row":2,"col":3,"flipped":[[2,2]],"chargedMs":0,"opening":true},"prevHash":"70567d744b9bdf99253c8d9cdc52e906f3bef725eceb52f4a2ceb966aa94e438"}	\\xdf3d2f1711bfe47cc5f1d3426578220f68aa9d807196ff7045a944be7102338f
0	20	nxiqmg5xua7wjpks	3	DiscPlaced	{"streamId":"nxiqmg5xua7wjpks","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:27.883Z","actor":"@cli:operator","commandId":"fcc3c703b979367daec4e0dc","data":{"mark":"W","row":3,"col":3,"flipped":[[2,2]],"chargedMs":0,"opening":true},"prevHash":"695b89dd7839a0124446315baa333dc7cac239caf17e17f96c0a950a0dfec837"}	\\xa3a18a46f3df04f733c8900f59bd38f2eba4ba45593541af7f6a95d8284c0a0b
1	14	di2ahglu2ox6ygkr	4	PlayerResigned	{"streamId":"di2ahglu2ox6ygkr","version":4,"type":"PlayerResigned","schema":1,"at":"2026-12-25T14:11:27.884Z","actor":"alice","commandId":"c3","data":{"mark":"B"},"prevHash":"9c2e73cc279274c3931f3cd1dec2d87501f430237f506a467ac88999db4b6dc0"}	\\xc587bd25e3a0f00a75e9b4ef7e1998cc6703aad75f3e7aa36cb0f46d74b0a39a
1	15	di2ahglu2ox6ygkr	5	MatchEnded	{"streamId":"di2ahglu2ox6ygkr","version":5,"type":"MatchEnded","schema":1,"at":"2026-12-25T14:11:27.884Z","actor":"alice","commandId":"c3","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"e428ac0bb59b59cf3318276fc532d97e456e57a8c9218b5d620a0a1182b82364"}	\\xc1f8314debdd136e5aab7518919f706a4d86a1c9659bb4bda25416dec1f4d759
0	21	nxiqmg5xua7wjpks	4	MatchEnded	{"streamId":"nxiqmg5xua7wjpks","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T14:11:27.885Z","actor":"@cli:operator","commandId":"a6d43caa97921596d1c25154","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}},"prevHash":"a7ded02f9e8f490eb06efc09dcc335253a18b30f0dd5a6e42c3bec35885cdd70"}	\\xefbfd289eb15af682aa64bd9efd7802616113670841ebd796a4a83a5200a613d
0	22	tournament:rkkkrkfq7t4skzuq	4	GameEnded	{"streamId":"tournament:rkkkrkfq7t4skzuq","version":4,"type":"GameEnded","schema":1,"at":"2026-12-25T14:11:27.887Z","actor":"@cli:operator","commandId":"14646e6166bd8d42eb024c64","data":{"game":1,"black":"alice","white":"bob","matchId":"di2ahglu2ox6ygkr","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"]},"prevHash":"f108d6827fcf7a79af9efefebbd02fb3de22feb04047d5cfac3e71203895dd35"}	\\x2c03e801bc877d4e392cbe2f472314720249be8aa02dca5448905afe31dd7995
0	23	tournament:rkkkrkfq7t4skzuq	5	GameVoided	{"streamId":"tournament:rkkkrkfq7t4skzuq","version":5,"type":"GameVoided","schema":1,"at":"2026-12-25T14:11:27.887Z","actor":"@cli:operator","commandId":"51a541f3824a4229509ccaf8","data":{"game":2,"matchId":"nxiqmg5xua7wjpks"},"prevHash":"1ba1e51be33abbc9d4c02bb2700eecbda39bddf7ce283e1e4a167568e2c4608d"}	\\xc64e6e6b472d5b71a28fbdb6bcce816ed66e4a1c90a7e02cee7054a6027d36a7
0	24	tournament:rkkkrkfq7t4skzuq	6	TournamentEnded	{"streamId":"tournament:rkkkrkfq7t4skzuq","version":6,"type":"TournamentEnded","schema":1,"at":"2026-12-25T14:11:27.888Z","actor":"@cli:operator","commandId":"29c4ac4d262ba20de1b6dbe1","data":{"reason":"cancelled","verdict":null},"prevHash":"f68a8c53900c027c1962fca6d823a99cf578cc24941cab2bf04a25b765150d67"}	\\xa98647f90732db68efd67cc2c368c402db6c77763529ed99f0d3e9b0344cd020
0	25	x3d33gt5okibqtty	1	MatchCreated	{"streamId":"x3d33gt5okibqtty","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T14:11:27.897Z","actor":"bob","commandId":"c4","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}	\\x7b584ccef2c643bfa691c70579999a2515485fae32c27473a14b7549d905646f
1	16	seek:x3d33gt5okibqtty	1	SeekPosted	{"streamId":"seek:x3d33gt5okibqtty","version":1,"type":"SeekPosted","schema":1,"at":"2026-12-25T14:11:27.897Z","actor":"bob","commandId":"c4","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2026-12-25T14:21:27.897Z"},"prevHash":null}	\\x8ddb79ec561b64664ce0f473561be1796e76a17e61c0f23e0f2bdf7c28244cc4
1	17	seek:x3d33gt5okibqtty	2	SeekClosed	{"streamId":"seek:x3d33gt5okibqtty","version":2,"type":"SeekClosed","schema":1,"at":"2026-12-25T14:11:27.897Z","actor":"bob","commandId":"c4","data":{"status":"matched","matchId":"x3d33gt5okibqtty"},"prevHash":"a4f934deff9b58c0f8a85acde4ffeb1faf756ff170b2fd1aa5e8766dfd561003"}	\\x48c3a0878c50658b9aa4bc689cf60df478915296eada28e31f3ed046cc3146a0
0	26	qvg27br7qtgjkqh4	1	MatchCreated	{"streamId":"qvg27br7qtgjkqh4","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T14:11:27.913Z","actor":"@cli:operator","commandId":"a42d82c559c6260ebebad428","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x47b2bac771bc7955251f7b0ac10e850de76cea47ed310b0357cd199366139c0d
0	27	gxa5ffesb3s5b4q4	1	MatchCreated	{"streamId":"gxa5ffesb3s5b4q4","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T14:11:28.715Z","actor":"@cli:operator","commandId":"54ddef59cfe693097864ef7b","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xdf141ef783460c2689539e12e2b515a33b47a392dc23df7aac0b5d685a18f5c9
1	18	dir4dfqmzm4m3wml	1	MatchCreated	{"streamId":"dir4dfqmzm4m3wml","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T14:11:28.717Z","actor":"@cli:operator","commandId":"e07ae581b814128b38ffcecf","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x34ac1471fc63908dcd8b9c5f8a36568c97d1ff67ee8031c4b6a974b3a01a3477
0	28	gxa5ffesb3s5b4q4	2	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.722Z","actor":"greedy","commandId":"gxa5ffesb3s5b4q4:0","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":2},"prevHash":"a3fcef578da7cd795b1715d327236d8d3c527d83545ed1340de0f95c21cb5201"}	\\x712f3e299361cc60caf72311fa959d93bebe45bb5cd7e8f15129e12d99a46b38
0	29	gxa5ffesb3s5b4q4	3	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.725Z","actor":"random","commandId":"gxa5ffesb3s5b4q4:1","data":{"mark":"W","row":2,"col":0,"flipped":[[2,1]],"chargedMs":2},"prevHash":"954fcb85d6f290b09a514a0e167c8a606f8047ca6acb25d281003402e687fc22"}	\\xef54b118ec06157de7e0be4b1dfd21a30066656c0b5c15a1b821affb43d92d11
0	30	gxa5ffesb3s5b4q4	4	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":4,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.726Z","actor":"greedy","commandId":"gxa5ffesb3s5b4q4:2","data":{"mark":"B","row":3,"col":3,"flipped":[[2,2]],"chargedMs":0},"prevHash":"47fac42c0871c752e716f01e12d2cf00a8bfead3c610c4189c089ece66738c57"}	\\x68de82e784804f07d10e87e18de3473c6ea86f123209843db7ec9ee8ec50d1b6
0	31	gxa5ffesb3s5b4q4	5	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":5,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.728Z","actor":"random","commandId":"gxa5ffesb3s5b4q4:3","data":{"mark":"W","row":0,"col":3,"flipped":[[1,2]],"chargedMs":1},"prevHash":"8e68536eda91d7224c02e29ecd84da0227bd984e0a9b86ddf4e635c966acae25"}	\\xece2e0ce08b51833f3b75f35f4c71e97e0865dfe9c7795bbfb91decaae28c87c
0	32	gxa5ffesb3s5b4q4	6	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":6,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.730Z","actor":"greedy","commandId":"gxa5ffesb3s5b4q4:4","data":{"mark":"B","row":2,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"4d9d91c792de10d3dc643ee8482980fbeb857a9ae7f1c5e0ccbceb834aedf71e"}	\\xaa1dc1b371421c619a44eebb5a41c3413b9085b70500c4eabadcc291b5417ad7
0	33	gxa5ffesb3s5b4q4	7	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":7,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.731Z","actor":"random","commandId":"gxa5ffesb3s5b4q4:5","data":{"mark":"W","row":0,"col":2,"flipped":[[1,1]],"chargedMs":1},"prevHash":"22cb3b4bf6f0aa7cbf0c3bb331daae880e522392b7cdb520a397f4ba073ae5b0"}	\\xd057de23f60bb7159ffe6cbcea1f2d04e8c601f4ed4a75d8843d700d1346082d
0	34	gxa5ffesb3s5b4q4	8	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":8,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.732Z","actor":"greedy","commandId":"gxa5ffesb3s5b4q4:6","data":{"mark":"B","row":3,"col":1,"flipped":[[1,1],[2,1]],"chargedMs":0},"prevHash":"ccd3c42edb220c91aa32f1f9130ba4b82b400574b432fe56d0df79da2c1de102"}	\\x9ba0c0a78c9ce880ac61d7f0f266da9d9fe92ba9b96cb38e84d78652c1ee5994
0	35	gxa5ffesb3s5b4q4	9	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":9,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.734Z","actor":"random","commandId":"gxa5ffesb3s5b4q4:7","data":{"mark":"W","row":3,"col":2,"flipped":[[1,2],[2,2]],"chargedMs":1},"prevHash":"4623a9b0d7a39c51e206dffa3906456f79c461462d7981f5726b5b75be5ab475"}	\\x803e7d3941b73055424dd60dfcba6016b69ad8bdf3a18c45afad533401647611
0	36	gxa5ffesb3s5b4q4	10	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":10,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.735Z","actor":"greedy","commandId":"gxa5ffesb3s5b4q4:8","data":{"mark":"B","row":1,"col":3,"flipped":[[1,2],[2,2]],"chargedMs":1},"prevHash":"0630766348d327dd33a0a5c129c74f6b00094fe9cfb692d0b4b0405bde6b9c6e"}	\\xbe409f4a052ee96e58fc0662bc20350306aebca3a6c68edf928bc7b1636f71a2
0	37	gxa5ffesb3s5b4q4	11	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":11,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.737Z","actor":"random","commandId":"gxa5ffesb3s5b4q4:9","data":{"mark":"W","row":3,"col":0,"flipped":[[1,2],[2,1],[3,1]],"chargedMs":0},"prevHash":"2cd6f960011d5d10b6f4f1a3433a8d4857874b0249eb1a3327c66ecdb087014d"}	\\x7a41806a31a70441627d357ac46910371ae751d9e03bbcc6b6b4c3dd97006503
0	38	gxa5ffesb3s5b4q4	12	TurnSkipped	{"streamId":"gxa5ffesb3s5b4q4","version":12,"type":"TurnSkipped","schema":1,"at":"2026-12-25T14:11:28.737Z","actor":"random","commandId":"gxa5ffesb3s5b4q4:9","data":{"mark":"B"},"prevHash":"770d22875f0986a0ec2168131f697254eeb2d7b5c49056332c01e2effef1cfbd"}	\\xfcbe32d2b4098a94dcaa9be4d4b62bef22c2ba6ec05eb6c8197133a63e3984e6
0	39	gxa5ffesb3s5b4q4	13	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":13,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.738Z","actor":"random","commandId":"gxa5ffesb3s5b4q4:10","data":{"mark":"W","row":0,"col":0,"flipped":[[0,1]],"chargedMs":1},"prevHash":"a263a210fe907f397850cfbe51bc6682b042dcfee3f091dd4a47b4ff17b9da28"}	\\xe715f7ba9b9d799ec84456e1217e3f165e73c83c5a801a496e45002530ed12e0
0	40	gxa5ffesb3s5b4q4	14	TurnSkipped	{"streamId":"gxa5ffesb3s5b4q4","version":14,"type":"TurnSkipped","schema":1,"at":"2026-12-25T14:11:28.738Z","actor":"random","commandId":"gxa5ffesb3s5b4q4:10","data":{"mark":"B"},"prevHash":"adfc4aad5668fa6f292a1398d8362e9ea2e904ae762728c718eb3eeeaf8d2e62"}	\\x5cc2564b1fa797d0697901b2bdf709a8d7ad2ab82a93e27f7d65b2304d97aff3
0	41	gxa5ffesb3s5b4q4	15	DiscPlaced	{"streamId":"gxa5ffesb3s5b4q4","version":15,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:28.740Z","actor":"random","commandId":"gxa5ffesb3s5b4q4:11","data":{"mark":"W","row":1,"col":0,"flipped":[[1,1]],"chargedMs":1},"prevHash":"8fc42de8b2b8e33bba66ce2d09e813765b1fb22ee40dcfdb808c1d790af8904e"}	\\xe75487edf3e7c163f142eea6870a229f4fe75b4b42c6c2ffb9af10758a0b1350
0	42	gxa5ffesb3s5b4q4	16	MatchEnded	{"streamId":"gxa5ffesb3s5b4q4","version":16,"type":"MatchEnded","schema":1,"at":"2026-12-25T14:11:28.740Z","actor":"random","commandId":"gxa5ffesb3s5b4q4:11","data":{"winner":"random","winnerMark":"W","reason":"completed","pieceCounts":{"B":4,"W":12}},"prevHash":"eaf9dca5b14d8c3afd408666464e704e82abd88ee46e1273c8ccbf62016c99f0"}	\\x5b21c08996bd5b53957c8f57ac4ce4e65cd95ce5091d58a2b4d5f25f7a43376e
1	19	dir4dfqmzm4m3wml	2	MatchEnded	{"streamId":"dir4dfqmzm4m3wml","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T14:11:29.462Z","actor":"@clock","commandId":"dir4dfqmzm4m3wml:0:1798207888720","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2026-12-25T14:11:28.719Z","deadline":"2026-12-25T14:11:28.720Z","creditedMs":0},"prevHash":"86829c2de3d22a189a897951cbf3d2d7509616eab68485db6c4b076c6d1533b3"}	\\xc98124885fcc53664b802f88671c51672856829c7a1e23161d2a6f218c708e1c
0	43	qvg27br7qtgjkqh4	2	DiscPlaced	{"streamId":"qvg27br7qtgjkqh4","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T14:11:29.976Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":2004},"prevHash":"0eb0b453d3ed5f826ec333d717e214d056ecd5a043005d55340d69a662990178"}	\\x3ef2127fa020a03d9ffb8a70414b4da8555d97ed42e3ce1cc9d27894c0f99e81
\.
COPY public.heads (partition, "position", log_hash) FROM stdin;
1	19	\\xc98124885fcc53664b802f88671c51672856829c7a1e23161d2a6f218c708e1c
0	43	\\x3ef2127fa020a03d9ffb8a70414b4da8555d97ed42e3ce1cc9d27894c0f99e81
\.
COPY public.heartbeats (service, partition, beat_at) FROM stdin;
projector	0	1798207888991
projector	1	1798207888991
bot	0	1798207889196
bot	1	1798207889196
command	0	1798207889456
command	1	1798207889456
\.
COPY public.instances (service, instance_id, seen_at, address) FROM stdin;
\.
COPY public.matches (match_id, partition, black, white, size, origin, created_at, version, turn_number, black_discs, white_discs, winner_mark, reason, ended_at, annulled, board, black_view, white_view) FROM stdin;
importedgame	0	imported:Zoë	imported:=Ben	4	import	1798207887870	4	1	3	0	B	completed	1798207887870	f	BBB./..../..../....	{"gameId":"reversi","you":"imported:Zoë","yourMark":"B","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"imported:=Ben","yourMark":"W","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}
6ij3ggofi4fs5ihp	0	alice	bob	8	operator	1798207887870	2	0	2	2	\N	aborted	1798207887871	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
nxiqmg5xua7wjpks	0	bob	alice	4	tournament	1798207887883	4	2	3	3	\N	aborted	1798207887885	f	..../.WB./.BWB/...W	{"gameId":"reversi","you":"bob","yourMark":"B","turnNumber":2,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W","B"],[null,null,null,"W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":3},"lastMove":{"player":"alice","mark":"W","row":3,"col":3,"flipped":[[2,2]]},"recentMoves":[{"player":"alice","mark":"W","row":3,"col":3,"flipped":[[2,2]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"alice","yourMark":"W","turnNumber":2,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W","B"],[null,null,null,"W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":3},"lastMove":{"player":"alice","mark":"W","row":3,"col":3,"flipped":[[2,2]]},"recentMoves":[{"player":"alice","mark":"W","row":3,"col":3,"flipped":[[2,2]]}],"opponentPassed":false,"youWerePassed":false}
x3d33gt5okibqtty	0	bob	random	4	seek	1798207887897	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	{"gameId":"reversi","you":"bob","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
qvg27br7qtgjkqh4	0	alice	greedy	4	operator	1798207887913	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"greedy","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
bq5hmscqgb7wx2ud	1	alice	bob	8	operator	1798207887872	5	2	4	1	W	resignation	1798207887873	t	......../......../......../...WB.../...BBB../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}
kjpdmgap6rvnpayh	1	alice	bob	8	operator	1798207887872	3	0	2	2	W	forfeit	1798207887880	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
di2ahglu2ox6ygkr	1	alice	bob	4	tournament	1798207887882	5	3	3	3	W	resignation	1798207887884	f	..../.WB./.BWB/...W	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":3,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W","B"],[null,null,null,"W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":3},"lastMove":{"player":"bob","mark":"W","row":3,"col":3,"flipped":[[2,2]]},"recentMoves":[{"player":"bob","mark":"W","row":3,"col":3,"flipped":[[2,2]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":3,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W","B"],[null,null,null,"W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":3},"lastMove":{"player":"bob","mark":"W","row":3,"col":3,"flipped":[[2,2]]},"recentMoves":[{"player":"bob","mark":"W","row":3,"col":3,"flipped":[[2,2]]}],"opponentPassed":false,"youWerePassed":false}
gxa5ffesb3s5b4q4	0	greedy	random	4	operator	1798207888715	16	12	4	12	W	completed	1798207888740	f	WWWW/WWWB/WWBB/WWWB	{"gameId":"reversi","you":"greedy","yourMark":"B","turnNumber":12,"board":[["W","W","W","W"],["W","W","W","B"],["W","W","B","B"],["W","W","W","B"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":12},"lastMove":{"player":"random","mark":"W","row":1,"col":0,"flipped":[[1,1]]},"recentMoves":[{"player":"random","mark":"W","row":3,"col":0,"flipped":[[1,2],[2,1],[3,1]]},{"player":"random","mark":"W","row":0,"col":0,"flipped":[[0,1]]},{"player":"random","mark":"W","row":1,"col":0,"flipped":[[1,1]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":12,"board":[["W","W","W","W"],["W","W","W","B"],["W","W","B","B"],["W","W","W","B"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":12},"lastMove":{"player":"random","mark":"W","row":1,"col":0,"flipped":[[1,1]]},"recentMoves":[{"player":"random","mark":"W","row":3,"col":0,"flipped":[[1,2],[2,1],[3,1]]},{"player":"random","mark":"W","row":0,"col":0,"flipped":[[0,1]]},{"player":"random","mark":"W","row":1,"col":0,"flipped":[[1,1]]}],"opponentPassed":false,"youWerePassed":false}
dir4dfqmzm4m3wml	1	alice	bob	8	operator	1798207888717	2	0	2	2	W	timeout	1798207889462	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
\.
COPY public.meta (name, value) FROM stdin;
log_id	5766e88eb0251061733bb27efe6166b3
partitions	2
fingerprint	521859af0fd06d5bea1e1aa03988cb3d3afed2e9c1c45aecd1ff791917fed931
epoch	1
checkpoint_public_key	4bf496337b69d5530a37d0248dc20b8cc5caf577b9afb6c5618be6a4438b376a
\.
COPY public.outages (ended_at, began_at, service) FROM stdin;
\.
COPY public.receipts (agent_id, command_id, match_id, code, message, turn_number, result, entered_at, sent) FROM stdin;
@setup	register:classic	\N	\N	\N	\N	\N	1798207887698	{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}
@setup	register:greedy	\N	\N	\N	\N	\N	1798207887698	{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}
@setup	register:master	\N	\N	\N	\N	\N	1798207887698	{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}
@setup	register:positional	\N	\N	\N	\N	\N	1798207887698	{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}
@setup	register:random	\N	\N	\N	\N	\N	1798207887698	{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}
@cli:operator	57b36d2cabec585b83d00f21	\N	\N	\N	\N	\N	1798207887846	{"commandId":"57b36d2cabec585b83d00f21","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}
@cli:operator	bcf658e25784baca00057c3e	\N	\N	\N	\N	\N	1798207887865	{"commandId":"bcf658e25784baca00057c3e","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}
@cli:operator	5a9e3f931c2c31ef1074cd55	\N	\N	\N	\N	\N	1798207887867	{"commandId":"5a9e3f931c2c31ef1074cd55","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}
@cli:operator	7bbf4d672de568617d99032d	\N	\N	\N	\N	\N	1798207887868	{"commandId":"7bbf4d672de568617d99032d","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}
@cli:operator	099685f12ac1781cc4751e97	\N	\N	\N	\N	\N	1798207887869	{"commandId":"099685f12ac1781cc4751e97","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}
@cli:operator	4c7f92ad402082b22416207c	importedgame	\N	\N	1	{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}	1798207887869	{"commandId":"4c7f92ad402082b22416207c","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}
@cli:operator	0bd1d989bc78cd26d813dc6c	6ij3ggofi4fs5ihp	\N	\N	0	\N	1798207887870	{"commandId":"0bd1d989bc78cd26d813dc6c","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}
@cli:operator	03eaecfa4304ab466c96ac23	6ij3ggofi4fs5ihp	\N	\N	0	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}	1798207887871	{"commandId":"03eaecfa4304ab466c96ac23","agentId":"@cli:operator","matchId":"6ij3ggofi4fs5ihp","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:operator	5345551775667eec728943c8	bq5hmscqgb7wx2ud	\N	\N	1	\N	1798207887872	{"commandId":"5345551775667eec728943c8","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}
@cli:operator	96478fd074d777ee53cee2dc	kjpdmgap6rvnpayh	\N	\N	0	\N	1798207887872	{"commandId":"96478fd074d777ee53cee2dc","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}
alice	c1	bq5hmscqgb7wx2ud	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798207887873	{"commandId": "c1", "agentId": "alice", "matchId": "bq5hmscqgb7wx2ud", "turnNumber": null, "action": {"type": "resign"}}
@cli:operator	9bb2176afb9b374b59fd9a85	bq5hmscqgb7wx2ud	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798207887874	{"commandId":"9bb2176afb9b374b59fd9a85","agentId":"@cli:operator","matchId":"bq5hmscqgb7wx2ud","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}
alice	c2	kjpdmgap6rvnpayh	no_flips	A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.	0	{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}	1798207887877	{"commandId": "c2", "agentId": "alice", "matchId": "kjpdmgap6rvnpayh", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}
@cli:operator	2ea0123e26579aee440b0558	\N	\N	\N	\N	\N	1798207887881	{"commandId":"2ea0123e26579aee440b0558","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["d3d4"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}
@cli:operator	925bcb3bc5830494d379aa0d	di2ahglu2ox6ygkr	\N	\N	2	\N	1798207887882	{"commandId":"925bcb3bc5830494d379aa0d","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"rkkkrkfq7t4skzuq","game":1,"black":"alice","white":"bob"}}
@cli:operator	fcc3c703b979367daec4e0dc	nxiqmg5xua7wjpks	\N	\N	2	\N	1798207887883	{"commandId":"fcc3c703b979367daec4e0dc","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"rkkkrkfq7t4skzuq","game":2,"black":"bob","white":"alice"}}
alice	c3	di2ahglu2ox6ygkr	\N	\N	3	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}	1798207887884	{"commandId": "c3", "agentId": "alice", "matchId": "di2ahglu2ox6ygkr", "turnNumber": null, "action": {"type": "resign"}}
@cli:operator	a6d43caa97921596d1c25154	nxiqmg5xua7wjpks	\N	\N	2	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}}	1798207887884	{"commandId":"a6d43caa97921596d1c25154","agentId":"@cli:operator","matchId":"nxiqmg5xua7wjpks","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:operator	14646e6166bd8d42eb024c64	\N	\N	\N	\N	\N	1798207887885	{"commandId":"14646e6166bd8d42eb024c64","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"rkkkrkfq7t4skzuq","game":1,"matchId":"di2ahglu2ox6ygkr"}}
@cli:operator	51a541f3824a4229509ccaf8	\N	\N	\N	\N	\N	1798207887887	{"commandId":"51a541f3824a4229509ccaf8","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"rkkkrkfq7t4skzuq","game":2,"matchId":"nxiqmg5xua7wjpks"}}
@cli:operator	29c4ac4d262ba20de1b6dbe1	\N	\N	\N	\N	\N	1798207887888	{"commandId":"29c4ac4d262ba20de1b6dbe1","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"rkkkrkfq7t4skzuq"}}
bob	c4	x3d33gt5okibqtty	\N	\N	0	\N	1798207887888	{"commandId": "c4", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}
@cli:operator	a42d82c559c6260ebebad428	qvg27br7qtgjkqh4	\N	\N	0	\N	1798207887911	{"commandId":"a42d82c559c6260ebebad428","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}
@clock	dir4dfqmzm4m3wml:0:1798207888720	dir4dfqmzm4m3wml	\N	\N	0	{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}	1798207889206	{"commandId":"dir4dfqmzm4m3wml:0:1798207888720","agentId":"@clock","matchId":"dir4dfqmzm4m3wml","turnNumber":0,"action":{"type":"timeOut"}}
alice	first	qvg27br7qtgjkqh4	\N	\N	1	\N	1798207889973	{"commandId": "first", "agentId": "alice", "matchId": "qvg27br7qtgjkqh4", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}
@cli:operator	54ddef59cfe693097864ef7b	gxa5ffesb3s5b4q4	\N	\N	0	\N	1798207888715	{"commandId":"54ddef59cfe693097864ef7b","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}
@cli:operator	e07ae581b814128b38ffcecf	dir4dfqmzm4m3wml	\N	\N	0	\N	1798207888716	{"commandId":"e07ae581b814128b38ffcecf","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}
greedy	gxa5ffesb3s5b4q4:0	gxa5ffesb3s5b4q4	\N	\N	1	\N	1798207888721	{"commandId":"gxa5ffesb3s5b4q4:0","agentId":"greedy","matchId":"gxa5ffesb3s5b4q4","turnNumber":0,"action":{"type":"move","row":0,"col":1}}
random	gxa5ffesb3s5b4q4:1	gxa5ffesb3s5b4q4	\N	\N	2	\N	1798207888725	{"commandId":"gxa5ffesb3s5b4q4:1","agentId":"random","matchId":"gxa5ffesb3s5b4q4","turnNumber":1,"action":{"type":"move","row":2,"col":0}}
greedy	gxa5ffesb3s5b4q4:2	gxa5ffesb3s5b4q4	\N	\N	3	\N	1798207888726	{"commandId":"gxa5ffesb3s5b4q4:2","agentId":"greedy","matchId":"gxa5ffesb3s5b4q4","turnNumber":2,"action":{"type":"move","row":3,"col":3}}
random	gxa5ffesb3s5b4q4:3	gxa5ffesb3s5b4q4	\N	\N	4	\N	1798207888728	{"commandId":"gxa5ffesb3s5b4q4:3","agentId":"random","matchId":"gxa5ffesb3s5b4q4","turnNumber":3,"action":{"type":"move","row":0,"col":3}}
greedy	gxa5ffesb3s5b4q4:4	gxa5ffesb3s5b4q4	\N	\N	5	\N	1798207888729	{"commandId":"gxa5ffesb3s5b4q4:4","agentId":"greedy","matchId":"gxa5ffesb3s5b4q4","turnNumber":4,"action":{"type":"move","row":2,"col":3}}
random	gxa5ffesb3s5b4q4:5	gxa5ffesb3s5b4q4	\N	\N	6	\N	1798207888731	{"commandId":"gxa5ffesb3s5b4q4:5","agentId":"random","matchId":"gxa5ffesb3s5b4q4","turnNumber":5,"action":{"type":"move","row":0,"col":2}}
greedy	gxa5ffesb3s5b4q4:6	gxa5ffesb3s5b4q4	\N	\N	7	\N	1798207888732	{"commandId":"gxa5ffesb3s5b4q4:6","agentId":"greedy","matchId":"gxa5ffesb3s5b4q4","turnNumber":6,"action":{"type":"move","row":3,"col":1}}
random	gxa5ffesb3s5b4q4:7	gxa5ffesb3s5b4q4	\N	\N	8	\N	1798207888734	{"commandId":"gxa5ffesb3s5b4q4:7","agentId":"random","matchId":"gxa5ffesb3s5b4q4","turnNumber":7,"action":{"type":"move","row":3,"col":2}}
greedy	gxa5ffesb3s5b4q4:8	gxa5ffesb3s5b4q4	\N	\N	9	\N	1798207888735	{"commandId":"gxa5ffesb3s5b4q4:8","agentId":"greedy","matchId":"gxa5ffesb3s5b4q4","turnNumber":8,"action":{"type":"move","row":1,"col":3}}
random	gxa5ffesb3s5b4q4:9	gxa5ffesb3s5b4q4	\N	\N	10	\N	1798207888736	{"commandId":"gxa5ffesb3s5b4q4:9","agentId":"random","matchId":"gxa5ffesb3s5b4q4","turnNumber":9,"action":{"type":"move","row":3,"col":0}}
random	gxa5ffesb3s5b4q4:10	gxa5ffesb3s5b4q4	\N	\N	11	\N	1798207888738	{"commandId":"gxa5ffesb3s5b4q4:10","agentId":"random","matchId":"gxa5ffesb3s5b4q4","turnNumber":10,"action":{"type":"move","row":0,"col":0}}
random	gxa5ffesb3s5b4q4:11	gxa5ffesb3s5b4q4	\N	\N	12	{"winner":"random","winnerMark":"W","reason":"completed","pieceCounts":{"B":4,"W":12}}	1798207888740	{"commandId":"gxa5ffesb3s5b4q4:11","agentId":"random","matchId":"gxa5ffesb3s5b4q4","turnNumber":11,"action":{"type":"move","row":1,"col":0}}
\.
COPY public.refusals (source, reason, agent_id, number, refused_at, match_id, sample) FROM stdin;
\.
COPY public.seeks (seek_id, agent_id, status) FROM stdin;
x3d33gt5okibqtty	bob	matched
\.
COPY public.tournaments (tournament_id, name, format, entrants, status, created_at) FROM stdin;
rkkkrkfq7t4skzuq		roundRobin	2	cancelled	1798207887881
\.
COPY public.turns (match_id, partition, agent_id, turn_number, offered_at, allowance_ms, bank_ms) FROM stdin;
x3d33gt5okibqtty	0	bob	0	1798207887969	600000	\N
qvg27br7qtgjkqh4	0	alice	0	1798207887969	600000	600000
\.
ALTER TABLE ONLY public.agents
    ADD CONSTRAINT agents_pkey PRIMARY KEY (agent_id);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.cursors
    ADD CONSTRAINT cursors_pkey PRIMARY KEY (partition);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (partition, "position");
ALTER TABLE ONLY public.heads
    ADD CONSTRAINT heads_pkey PRIMARY KEY (partition);
ALTER TABLE ONLY public.heartbeats
    ADD CONSTRAINT heartbeats_pkey PRIMARY KEY (service, partition);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_pkey PRIMARY KEY (service, instance_id);
ALTER TABLE ONLY public.matches
    ADD CONSTRAINT matches_pkey PRIMARY KEY (match_id);
ALTER TABLE ONLY public.meta
    ADD CONSTRAINT meta_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.outages
    ADD CONSTRAINT outages_pkey PRIMARY KEY (ended_at, began_at, service);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (agent_id, command_id);
ALTER TABLE ONLY public.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (source, reason, agent_id, number);
ALTER TABLE ONLY public.seeks
    ADD CONSTRAINT seeks_pkey PRIMARY KEY (seek_id);
ALTER TABLE ONLY public.tournaments
    ADD CONSTRAINT tournaments_pkey PRIMARY KEY (tournament_id);
ALTER TABLE ONLY public.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (match_id);
CREATE UNIQUE INDEX events_by_stream ON public.events USING btree (stream_id, version);
CREATE INDEX matches_annulled ON public.matches USING btree (origin) WHERE annulled;
CREATE INDEX matches_by_black ON public.matches USING btree (black, created_at, match_id);
CREATE INDEX matches_by_reason ON public.matches USING btree (reason, created_at, match_id);
CREATE INDEX matches_by_time ON public.matches USING btree (created_at, match_id);
CREATE INDEX matches_by_white ON public.matches USING btree (white, created_at, match_id);
CREATE INDEX receipts_by_match ON public.receipts USING btree (match_id);
CREATE INDEX receipts_by_time ON public.receipts USING btree (entered_at);
CREATE INDEX seeks_by_status ON public.seeks USING btree (status, agent_id);
CREATE TRIGGER events_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
CREATE TRIGGER receipts_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.receipts FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
