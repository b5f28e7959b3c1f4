SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.fliplog_append(seen_streams text[], seen_versions integer[], seen_hashes text[], partitions smallint[], streams text[], versions integer[], types text[], bodies text[], digests bytea[], agents text[], commands text[], match_ids text[], codes text[], messages text[], turn_numbers integer[], results text[], entered bigint[], sents text[]) RETURNS boolean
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
    date text,
    event text,
    folded_names text,
    tournament_id text COLLATE pg_catalog."C"
)
WITH (toast_tuple_target='8160', fillfactor='45');
CREATE TABLE public.meta (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL
);
CREATE TABLE public.note_usage (
    agent_id text NOT NULL COLLATE pg_catalog."C",
    size bigint NOT NULL
);
CREATE TABLE public.notes (
    match_id text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    turn_number integer NOT NULL,
    note_id text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    noted_at bigint NOT NULL,
    public boolean NOT NULL,
    numbers text,
    fault_kind text,
    fatal boolean NOT NULL,
    size integer NOT NULL,
    dropped text,
    fault_details text,
    text text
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
CREATE TABLE public.tree_cursors (
    partition smallint NOT NULL,
    "position" bigint NOT NULL
);
CREATE TABLE public.tree_hashes (
    level smallint NOT NULL,
    number bigint NOT NULL,
    hash bytea NOT NULL
);
CREATE TABLE public.tree_leaves (
    number bigint NOT NULL,
    stream_id text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    digest bytea NOT NULL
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
random	house	f	1798520163177
classic	house	f	1798520163177
master	house	f	1798520163177
alice	player	f	1798520166126
bob	player	f	1798520166136
gone	player	t	1798520166140
greedy	house	f	1798520163177
positional	house	f	1798520163177
\.
COPY public.alembic_version (version_num) FROM stdin;
0007
\.
COPY public.cursors (partition, projected, published) FROM stdin;
0	45	45
1	32	32
\.
COPY public.events (partition, "position", stream_id, version, type, body, log_hash) FROM stdin;
0	1	agent:random	1	AgentRegistered	{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:56:03.177Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"88afc2e616898984fc01ef848883c704"},"prevHash":null}	\\xd399cc6c51730c175078455092877f5969caeafe6c07e67d91584dc0aaf4c9f1
0	2	agent:classic	1	AgentRegistered	{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:56:03.177Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"ee11837f652f9da848c988f80a539745"},"prevHash":null}	\\x9131504b265162340dcb597c64841a34b1ce28dfc8c3b1c3d079afd7d344b115
0	3	agent:master	1	AgentRegistered	{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:56:03.177Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"62eb7bfec624d5f86a18940bf941e5f3"},"prevHash":null}	\\x5585243bef0a0c84ea4361fd87e3d4cdc1152e990a95e9fc9265707cfb113ec2
1	1	agent:greedy	1	AgentRegistered	{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:56:03.177Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"378bf9f71e6e526edf35cbd8e7ca2701"},"prevHash":null}	\\xb5bbe6a99267338e15966e3e2775e8df5baf8d8eb90c996f85c6b99981becbac
1	2	agent:positional	1	AgentRegistered	{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:56:03.177Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"595c0232928a0583b4d9fe60ac49d0d0"},"prevHash":null}	\\xe7cdd0de28c386ef644340b5aa5583b1060704f6fd6d206b88d7e6009d738ce9
0	4	log:restores	1	LogRestored	{"streamId":"log:restores","version":1,"type":"LogRestored","schema":1,"at":"2026-12-29T04:56:05.616Z","actor":"@cli:operator","commandId":"4facb600c4c1221123a511e4","data":{"epoch":"29c42d807dc8438b","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}},"prevHash":null}	\\x61652bf57825841ce273efd8e84374cf9e62ccc1a2465011832bde8e7b449d27
0	5	agent:alice	1	AgentRegistered	{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:56:06.126Z","actor":"@cli:test","commandId":"88d84f0707ad1ef7df1caf81","data":{"agentId":"alice","role":"player","salt":"43022d6c22b894394591020c5a794833"},"prevHash":null}	\\xe2577159d2ea3c4f0a1efed7ba86d63acd5710a584ea837a7959c13c5d70b364
0	6	agent:bob	1	AgentRegistered	{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:56:06.136Z","actor":"@cli:test","commandId":"77be964e54a2346b8c5dd796","data":{"agentId":"bob","role":"player","salt":"01496e19ff60e9638208606b7eca7fc7"},"prevHash":null}	\\x47ae4d149786b7810f9d5bbcdb173dae3af946b4fe26e98ac0292f25b1b4b291
0	7	agent:gone	1	AgentRegistered	{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:56:06.140Z","actor":"@cli:test","commandId":"84ec6e1604a454d5e2257437","data":{"agentId":"gone","role":"player","salt":"db8fcdd6522817b9c5ba793bd3ac993e"},"prevHash":null}	\\xaac7b453bbbfae77a6243f6865c9a4fb6909c6e817917b3896917bfbf00e990d
0	8	agent:gone	2	SigningKeySet	{"streamId":"agent:gone","version":2,"type":"SigningKeySet","schema":1,"at":"2026-12-29T04:56:06.144Z","actor":"gone","commandId":"0168333cbd15c691f033035f","data":{"key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"},"prevHash":"3339e3361856a863b97fba0d64fec0cd690b4dadb4816df7aa12ddecfa37c877"}	\\x7f41cc591fc22394760fe7c8779906d458b0b02c55d8ed9415afa6378b785132
0	9	agent:gone	3	SigningKeyReset	{"streamId":"agent:gone","version":3,"type":"SigningKeyReset","schema":1,"at":"2026-12-29T04:56:06.159Z","actor":"@cli:test","commandId":"1a035443fa7d495378985663","data":{"reason":"The key was lost"},"prevHash":"bff7d4b1a6232e538df521249fd567d369f7c221f7eeb6a4f34a94f7105f0669"}	\\x93756824a8656d18fd6064128e968602bac7a044ef0b1a05020122b5f1557888
0	10	agent:gone	4	TokenShown	{"streamId":"agent:gone","version":4,"type":"TokenShown","schema":1,"at":"2026-12-29T04:56:06.163Z","actor":"@cli:test","commandId":"cb5b9102ee3d60a1f21d8c20","data":{},"prevHash":"e05e857e944f734ea2ca7fba76ef0d67230440db5b7e5ea396fcdbb050367035"}	\\x50fdc72843fcd3b43160f3bccf80a5f0377f83ac8cbd941015dfeaad69be8a40
0	11	agent:gone	5	InboxOpened	{"streamId":"agent:gone","version":5,"type":"InboxOpened","schema":1,"at":"2026-12-29T04:56:06.171Z","actor":"@cli:test","commandId":"70f403665f4e41a9ac16e571","data":{"agentId":"gone"},"prevHash":"0e9e24ac3975c220f66f0fc51e5604bb02cc6dd05f84dd9c7ba4df7dc0e90270"}	\\x05d379b20ebdb80d6ced2445a90521116943e00694fd4b22036c66c3ebbd50ab
0	12	agent:gone	6	KeyRotated	{"streamId":"agent:gone","version":6,"type":"KeyRotated","schema":1,"at":"2026-12-29T04:56:06.177Z","actor":"@cli:test","commandId":"6786e063d7547de347740b2b","data":{"salt":"136260951718dbaaeec0f598ce1a75b5"},"prevHash":"6091fefef47f38914971433758eb6ab74db187d8199ec1004d243eaa4bc1a006"}	\\x6f3e25cc3200217acd98efad5b2fd05637da292f155742c50dbb84115bb198f0
0	13	agent:gone	7	AgentRevoked	{"streamId":"agent:gone","version":7,"type":"AgentRevoked","schema":1,"at":"2026-12-29T04:56:06.179Z","actor":"@cli:test","commandId":"2e774f225f17f01072eb6649","data":{},"prevHash":"7d82d73446cd4bd1fc063216471fd349a918ee49b3f2623e5ab477c480ccdef7"}	\\x26ca066124224915cd70055c727222552e93811277dc57292ddd78c8d63b5557
0	14	importedgame	1	MatchCreated	{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:56:06.180Z","actor":"@cli:test","commandId":"c296335bb74727038e5e0896","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}	\\x66223f87a9fc183bb3c8205b5f8df850d47d73250fe3cf99589d0b7ac98478a2
0	15	importedgame	2	TurnSkipped	{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2026-12-29T04:56:06.180Z","actor":"@cli:test","commandId":"c296335bb74727038e5e0896","data":{"mark":"W"},"prevHash":"8e7e35a4adf7e63c2cf1565b5d7aa707eaeedfd7adddaaf7fa95a082f97ec945"}	\\x68c05b0707e6545ef9b322d8f938efe4c0440a339b9df4bb4fcc99c7855914cc
0	16	importedgame	3	DiscPlaced	{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:06.180Z","actor":"@cli:test","commandId":"c296335bb74727038e5e0896","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"1d001c2f6925880da1b418df7b0be488f17126134833eec79355fe997b66f60b"}	\\x9e31bcc8433b4c7a520ba50396434447438da6b7db7f871c191a2b73dd074250
0	17	importedgame	4	MatchEnded	{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:56:06.180Z","actor":"@cli:test","commandId":"c296335bb74727038e5e0896","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"c4fae1669c1dbb86ca2db090a7f971eb65311c8ff20e83a43b96eb9ad4ba148a"}	\\xa7da0f5592efb347f1104bd845412bc013f86fa24f42e5bca08f2df61fd6ec17
0	18	s2ymnttc5r3cy5js	1	MatchCreated	{"streamId":"s2ymnttc5r3cy5js","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:56:06.182Z","actor":"@cli:test","commandId":"999b299db73d8e9721b155b3","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xc4722f3848951b1ad84553e4d4241e5a969def38f7d4163edce93ec1ecfae6b1
0	19	s2ymnttc5r3cy5js	2	MatchEnded	{"streamId":"s2ymnttc5r3cy5js","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:56:06.185Z","actor":"@cli:test","commandId":"fa593d3bd09e007bbc0d2247","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"34001820b3026ba5001898052f7d4277c71b54a7a8f89ebfb1587e4c6d511a18"}	\\x817ffbae9f4cfbbc6d650875f7e80ebcb04223d85241ffc9d05791bc3a51f476
1	3	ncmmzro6og4zrkjy	1	MatchCreated	{"streamId":"ncmmzro6og4zrkjy","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:56:06.198Z","actor":"@cli:test","commandId":"b7956ee324efc09814438054","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x38a32466adf0515471259ab3d56157616256eec864172e4e1df2ea192197c9e8
1	4	ncmmzro6og4zrkjy	2	DiscPlaced	{"streamId":"ncmmzro6og4zrkjy","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:06.198Z","actor":"@cli:test","commandId":"b7956ee324efc09814438054","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"2e85c62a998665416f4a7ecfd434a607366935008dc877a9aef8f7ba1e626f99"}	\\x0ba87cbf4f6fcf8af94f94895590561517d684ca139ec6310661dfc29b366c16
1	5	nxfkzuqtnc6rkwfo	1	MatchCreated	{"streamId":"nxfkzuqtnc6rkwfo","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:56:06.201Z","actor":"@cli:test","commandId":"aca25010bcbcce6985df4bb7","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}	\\xd17ba73de6e6c360a2d1ee8fbf2b773b054050e8a999fde31b7ac53fb6c7a6cd
1	6	ncmmzro6og4zrkjy	3	PlayerResigned	{"streamId":"ncmmzro6og4zrkjy","version":3,"type":"PlayerResigned","schema":1,"at":"2026-12-29T04:56:06.203Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"ed25b3bc61e209f2d2b54a7561b5614ce1053ca8233979f84a5689390aba62c5"}	\\x3d25f3c1851d104926ba8ad200ccc7022cd1f484833c250f550a362ee367cd72
1	7	ncmmzro6og4zrkjy	4	MatchEnded	{"streamId":"ncmmzro6og4zrkjy","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:56:06.203Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"f7e4c88c2878d68a76d208967f2f8fd75f1e813774aca5e7cfcf854aebcd34c7"}	\\x803e65c9f1c55405eae45af173dbef23708b3da5cc7060e8bcd8ef11340b9923
1	8	ncmmzro6og4zrkjy	5	MatchAnnulled	{"streamId":"ncmmzro6og4zrkjy","version":5,"type":"MatchAnnulled","schema":1,"at":"2026-12-29T04:56:06.208Z","actor":"@cli:test","commandId":"0aed432e267753a9a06e57e3","data":{"reason":"A false start"},"prevHash":"0985d15d6d6a8e7e6ce255ad67a92faddc22a132adf84f4694a3cf45bb14c33d"}	\\xd03e7771ea32953aa9b068679fc274a455e7ce5b0dc3a8e6b2ca32f36e1469c8
1	9	nxfkzuqtnc6rkwfo	2	MoveRejected	{"streamId":"nxfkzuqtnc6rkwfo","version":2,"type":"MoveRejected","schema":1,"at":"2026-12-29T04:56:06.217Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"d5616ca677110147db4c058b564d1727a7dc7de11241a9a04e7d88898f8b1140"}	\\x1cb86d274bc8e70fee6e7c603070da212d6d4e4d6eaa0ef679befd78de7fbe5a
1	10	nxfkzuqtnc6rkwfo	3	MatchEnded	{"streamId":"nxfkzuqtnc6rkwfo","version":3,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:56:06.217Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"63a5726ff0c3c0577dfe29d70fcab2a431e77e7d238922a7eb53884bcbbfc8b4"}	\\xe902a947f2675b5794e161197df9f10355a4746e105e686e5af2050fb7a31157
0	20	lostinarestore	1	MatchLost	{"streamId":"lostinarestore","version":1,"type":"MatchLost","schema":1,"at":"2026-12-29T04:56:06.220Z","actor":"@cli:test","commandId":"7170ae2bc7bb314a223355ad","data":{"result":null},"prevHash":null}	\\x1ea7bcff43838d87b4e82afa3460887f74029a1dfe98c75c506b2eeff6c4cdb1
1	11	tournament:qzqqwzj5srv5oyxv	1	TournamentCreated	{"streamId":"tournament:qzqqwzj5srv5oyxv","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-29T04:56:06.228Z","actor":"@cli:test","commandId":"7d652029217eaf17d2384ff7","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null},"prevHash":null}	\\x4ca598dfd17d2a5c007663f548c5eb2b424e58ce0259a3997e2f9a5cd5e2d26e
1	12	tournament:qzqqwzj5srv5oyxv	2	ProgramsSet	{"streamId":"tournament:qzqqwzj5srv5oyxv","version":2,"type":"ProgramsSet","schema":1,"at":"2026-12-29T04:56:06.232Z","actor":"@cli:test","commandId":"4f1afb150c38357f55e5b32a","data":{"digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"c6efeb67e91df4677be56f59f54b7342359701d8dec6511ea442216723f6c483"}	\\x5432eb520d03d95670ff41c4e404771b7059ccf02efd8878d66ac84e0b017fe9
0	21	gsukd6oqqhqvzyis	1	MatchCreated	{"streamId":"gsukd6oqqhqvzyis","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:56:06.235Z","actor":"@cli:test","commandId":"51593f2ffe357501a86d8691","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"qzqqwzj5srv5oyxv","game":"1","blackDigest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"maxIllegalMoves":null},"prevHash":null}	\\x46a840110e5275bd3d9ec76f3fb1c2bcdfc474c8925412fd212f655c3bf1258f
0	22	gsukd6oqqhqvzyis	2	DiscPlaced	{"streamId":"gsukd6oqqhqvzyis","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:06.235Z","actor":"@cli:test","commandId":"51593f2ffe357501a86d8691","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"1a478ab98d0336be8963e76db7eabcf4f823ae7755bcc1a16891282bac7fa860"}	\\x4ac59b209657aca0df7bb64776582890c536039685ff70eaaf3947c4fbe0a37b
0	23	gsukd6oqqhqvzyis	3	DiscPlaced	{"streamId":"gsukd6oqqhqvzyis","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:06.235Z","actor":"@cli:test","commandId":"51593f2ffe357501a86d8691","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"a17baf98986df651682b4e5b38a649108ae68d28db239cf3e8932baa30469eac"}	\\x673050bebf3a3c4a542db092e009534b9f040b1f468938959df9dcff1eb824cf
1	13	tournament:qzqqwzj5srv5oyxv	3	GameStarted	{"streamId":"tournament:qzqqwzj5srv5oyxv","version":3,"type":"GameStarted","schema":1,"at":"2026-12-29T04:56:06.235Z","actor":"@cli:test","commandId":"51593f2ffe357501a86d8691","data":{"game":1,"black":"alice","white":"bob","matchId":"gsukd6oqqhqvzyis"},"prevHash":"3e93b04b898e60eebf319da1e21452a25b47c93e40fe8886c6b95c12eb238463"}	\\x1f3606e2d96cad154a51f9e374840fd6e5b78d91d18e2a43d4dc4dbafda4cade
0	24	gsukd6oqqhqvzyis	4	PlayerResigned	{"streamId":"gsukd6oqqhqvzyis","version":4,"type":"PlayerResigned","schema":1,"at":"2026-12-29T04:56:06.246Z","actor":"alice","commandId":"c3","data":{"mark":"B"},"prevHash":"9a25a67d37391c5c7298608261caf5d5ee4dba7f3c342556605d27c13144bdc0"}	\\x9acc1b3430264693b9d5a718cda15f12b1148de4aff0e84ff04d914fbf1928e0
0	25	gsukd6oqqhqvzyis	5	MatchEnded	{"streamId":"gsukd6oqqhqvzyis","version":5,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:56:06.246Z","actor":"alice","commandId":"c3","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"fd51bbb02314e04a3af3e820125cb6344dc31c4f38a58e2faeb450ec31c3c385"}	\\xb3a281860881a1bb0d984b39881ad809313322e5edadc675182c082d06855258
1	14	tournament:qzqqwzj5srv5oyxv	4	GameEnded	{"streamId":"tournament:qzqqwzj5srv5oyxv","version":4,"type":"GameEnded","schema":1,"at":"2026-12-29T04:56:06.255Z","actor":"@cli:test","commandId":"900fd7f928291d1e5dff95ad","data":{"game":1,"black":"alice","white":"bob","matchId":"gsukd6oqqhqvzyis","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"],"digests":{"B":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"a801186ad7ad80ad2d5f64c9823ecf90cd554de2d59e0703445b4fd082708586"}	\\xce2fecf7f35edbf67b495ac11592633606cb985547373382a00635a41e16151e
1	15	tournament:qzqqwzj5srv5oyxv	5	EntrantReset	{"streamId":"tournament:qzqqwzj5srv5oyxv","version":5,"type":"EntrantReset","schema":1,"at":"2026-12-29T04:56:06.259Z","actor":"@cli:test","commandId":"ba3298e100a5e9421d462c99","data":{"agentId":"alice"},"prevHash":"dccf2da4c5eaff7b8da95af8a5ba7799f5e9eb0be930e077f0da14ee93a1f454"}	\\xbaaf978894735f585ef3d717f6d4f0f6d864bd49db9e51fe2d9d5893bdd75c0d
1	16	tournament:qzqqwzj5srv5oyxv	6	TournamentEnded	{"streamId":"tournament:qzqqwzj5srv5oyxv","version":6,"type":"TournamentEnded","schema":1,"at":"2026-12-29T04:56:06.262Z","actor":"@cli:test","commandId":"eb71ad6e470a81fdbfe27e9f","data":{"reason":"cancelled","verdict":null},"prevHash":"bcd587803913a1122313e31edbef7ca43af84fd0801204aeb3140f3fd6df6f42"}	\\x24cc028d06ff9a9c301e57ddf24f8ef0253929ae4dd70cb1e2ed7c2ffbf8e6d0
1	17	tournament:xv2jqguz3d36ye3s	1	TournamentCreated	{"streamId":"tournament:xv2jqguz3d36ye3s","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-29T04:56:06.264Z","actor":"@cli:test","commandId":"b6824fbd4a89a292fc47f997","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}	\\x2577605713b50e1d734e91b43fe7500a2ce47adada01a392898e264a47c2b4e3
1	18	tournament:xv2jqguz3d36ye3s	2	GameStarted	{"streamId":"tournament:xv2jqguz3d36ye3s","version":2,"type":"GameStarted","schema":1,"at":"2026-12-29T04:56:06.267Z","actor":"@cli:test","commandId":"13ae4457e519319bf14145e1","data":{"game":1,"black":"alice","white":"bob","matchId":"bwesddmdh7eg2akd"},"prevHash":"523ab477588a26c72e74d0007091f32b0a5a32f1cf62f4c7cde7c0b7607de62c"}	\\xea07e859d623b32a631b46edadd99f8d3a7a175437a9aaf89c744c2466d6f10b
1	19	bwesddmdh7eg2akd	1	MatchCreated	{"streamId":"bwesddmdh7eg2akd","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:56:06.267Z","actor":"@cli:test","commandId":"13ae4457e519319bf14145e1","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"xv2jqguz3d36ye3s","game":"1"}},"maxIllegalMoves":null},"prevHash":null}	\\xc6dc9f6a3d4f492197909609dc147f954b8ba56381e801cf140d7d0357d2c378
1	20	bwesddmdh7eg2akd	2	DiscPlaced	{"streamId":"bwesddmdh7eg2akd","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:06.267Z","actor":"@cli:test","commandId":"13ae4457e519319bf14145e1","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"543b784a4075c4c3c41b7e5307cad665cbea1af045204a0b993af2e1f45dfb27"}	\\xd388a1fc96d2b195fdc4d6930c08d93fa9cddb51b60b6a5280da87b533a8070c
1	21	bwesddmdh7eg2akd	3	DiscPlaced	{"streamId":"bwesddmdh7eg2akd","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:06.267Z","actor":"@cli:test","commandId":"13ae4457e519319bf14145e1","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"a6242c289b72eba661b71680460918a4d0ad613654ccb6c8893b1b5c87ddf251"}	\\xf8f4dd9f0e1f66fd2195c3bb3d38b6093630a27405a60e5ebc7fe080b77e776c
0	26	inoxgpq4gzqymlbm	1	MatchCreated	{"streamId":"inoxgpq4gzqymlbm","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:56:06.270Z","actor":"@cli:test","commandId":"221e69b11a44ca5733279345","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"alice"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"xv2jqguz3d36ye3s","game":"2"}},"maxIllegalMoves":null},"prevHash":null}	\\xba2ad2a6b67e8c678c4d3204449e261938e1e1bdb1c0e6abae5e7a465bdf20ca
0	27	inoxgpq4gzqymlbm	2	DiscPlaced	{"streamId":"inoxgpq4gzqymlbm","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:06.270Z","actor":"@cli:test","commandId":"221e69b11a44ca5733279345","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"40a9b6c0b2b3cb303b811cb2025749b28b3b95f5b4ff012f5d8c475a0b2a1f23"}	\\x64b078760e3a66369020a8e72aef05b76d62e84c6f3682e65a1ecff246abded7
0	28	inoxgpq4gzqymlbm	3	DiscPlaced	{"streamId":"inoxgpq4gzqymlbm","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:06.270Z","actor":"@cli:test","commandId":"221e69b11a44ca5733279345","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"db6d2022a9127d72a540a781353a2a5c41ae29e1f1712fc209472f6ef92f92cd"}	\\x666a099eac69a2baf7fbf87cadc4012eec48f31d0c54f52e91eca5e84d4fd01f
1	22	tournament:xv2jqguz3d36ye3s	3	GameStarted	{"streamId":"tournament:xv2jqguz3d36ye3s","version":3,"type":"GameStarted","schema":1,"at":"2026-12-29T04:56:06.270Z","actor":"@cli:test","commandId":"221e69b11a44ca5733279345","data":{"game":2,"black":"bob","white":"alice","matchId":"inoxgpq4gzqymlbm"},"prevHash":"1b93194935c0a8ba5d4826cb6a72aa7efa394869a8ed5506a214aa3dd2c6699e"}	\\x0815414f5f736f60c2be33b3aebe0798adaa3e759186b890642f6ac3b2b6c9fa
1	23	bwesddmdh7eg2akd	4	PlayerResigned	{"streamId":"bwesddmdh7eg2akd","version":4,"type":"PlayerResigned","schema":1,"at":"2026-12-29T04:56:06.273Z","actor":"alice","commandId":"c4","data":{"mark":"B"},"prevHash":"1c977f37a180653f91c63e93f31e4105dbe99443744bd68f26cd9e82fea18828"}	\\xd0a438d25e331e6d1e3e0bde7ff293e6681c30c7525f9bb078eae571834d7aeb
1	24	bwesddmdh7eg2akd	5	MatchEnded	{"streamId":"bwesddmdh7eg2akd","version":5,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:56:06.273Z","actor":"alice","commandId":"c4","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"28b8cf39b1bd6051ddb2acef4ee5dcc2d5b2202feaaeff38a9fde49920c1b28c"}	\\x209caf18ff6578d1d34e7d06fc7211a4597f12619d162e96124859abc9294ab3
0	29	inoxgpq4gzqymlbm	4	MatchEnded	{"streamId":"inoxgpq4gzqymlbm","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:56:06.275Z","actor":"@cli:test","commandId":"4f58bfd83216d57598ae0822","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}},"prevHash":"d2d40eab8471759ff5a12e77565dca08545d2bb433fbf4d050b52b6807b6a639"}	\\xc483710cb7b351d2486f2861c4122f01ff88e8ffcd3f9f10da025c7e45d43dbf
1	25	tournament:xv2jqguz3d36ye3s	4	GameEnded	{"streamId":"tournament:xv2jqguz3d36ye3s","version":4,"type":"GameEnded","schema":1,"at":"2026-12-29T04:56:06.281Z","actor":"@cli:test","commandId":"a252ca7e56a89394f952a2e7","data":{"game":1,"black":"alice","white":"bob","matchId":"bwesddmdh7eg2akd","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"]},"prevHash":"8c1be407380216acf6ed685f32578cf6bdde4a4bcac9a7460fbd178c4dd6a91d"}	\\xcb29ee64457a3df187f7aff3b6e5bdef666867f00d58a22831e6418c976ab4e6
1	26	tournament:xv2jqguz3d36ye3s	5	GameVoided	{"streamId":"tournament:xv2jqguz3d36ye3s","version":5,"type":"GameVoided","schema":1,"at":"2026-12-29T04:56:06.284Z","actor":"@cli:test","commandId":"fc96767db3e95a6b7c409495","data":{"game":2,"matchId":"inoxgpq4gzqymlbm"},"prevHash":"af879f662c7f445f75277f808f16c0a672e5b40e40b733d41e0c820bc396bb17"}	\\xf6c23cd17d817b737dbbd9b25d8592ca96eacfa2a32b5c40bfc2a7c8a58fdea4
1	27	tournament:xv2jqguz3d36ye3s	6	TournamentEnded	{"streamId":"tournament:xv2jqguz3d36ye3s","version":6,"type":"TournamentEnded","schema":1,"at":"2026-12-29T04:56:06.288Z","actor":"@cli:test","commandId":"b0c60d5307d6dc3629528438","data":{"reason":"cancelled","verdict":null},"prevHash":"6a8883e386c10bfd4c60552c1b3e45bbea3b0af253380c4c5fcb4fb2fe91671b"}	\\xa8c826c2ea6fcd3944b6594c76ea0d1d8683a6ed6433127bf0d201619d12f7a4
1	28	seek:exhozxf4dsrtfg72	1	SeekPosted	{"streamId":"seek:exhozxf4dsrtfg72","version":1,"type":"SeekPosted","schema":1,"at":"2026-12-29T04:56:06.316Z","actor":"bob","commandId":"c5","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2026-12-29T05:06:06.316Z"},"prevHash":null}	\\xb2fed78022c447d990754283d9a83c03935d4a62028437c396392978e4321acc
1	29	seek:exhozxf4dsrtfg72	2	SeekClosed	{"streamId":"seek:exhozxf4dsrtfg72","version":2,"type":"SeekClosed","schema":1,"at":"2026-12-29T04:56:06.316Z","actor":"bob","commandId":"c5","data":{"status":"matched","matchId":"exhozxf4dsrtfg72"},"prevHash":"af350a01ed5fd56385e791d1c51f410c835713b52ba6b5c0d50c578c5bcc71fb"}	\\x3b94b12536bc6a2608007295302f6036b6bb25def05d11c81518d8d075a2436e
1	30	exhozxf4dsrtfg72	1	MatchCreated	{"streamId":"exhozxf4dsrtfg72","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:56:06.316Z","actor":"bob","commandId":"c5","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}	\\x3df60b75fee3a60c7379de10e2513bbfd5ebac3243510e29bc94ba6683908e0b
0	30	wfowh3zlwrc6lk63	1	MatchCreated	{"streamId":"wfowh3zlwrc6lk63","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:56:06.320Z","actor":"@cli:test","commandId":"10421d750dfc158ed852485b","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xb91ef177d63230337b4531556f4aac0a84e20bf96adc1fa3b4fd8ad1887e24e2
0	31	66gvljvdqrq3is5h	1	MatchCreated	{"streamId":"66gvljvdqrq3is5h","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:56:12.859Z","actor":"@cli:test","commandId":"def232d4c070faa20f84290d","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x2b8d186244c5d7a3d1af1d59947d1fb882bf34b4dad51d637db3789d92d25408
1	31	mzyv5azt6ryqr5ls	1	MatchCreated	{"streamId":"mzyv5azt6ryqr5ls","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:56:12.867Z","actor":"@cli:test","commandId":"17dd23f6bad79c7570fda0da","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x0d965856e13935c0843d2e168743a3f070c9c69923cdbbed2c6a8bc571d6155b
0	32	66gvljvdqrq3is5h	2	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:12.881Z","actor":"greedy","commandId":"66gvljvdqrq3is5h:0","data":{"mark":"B","row":1,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"b78f4f29cc68364b6229dc368e36aa727899f46e0c3bbb6277af69713ab24b81"}	\\x827381de23b0ff5439fdeccc8bc770ccb53f85a31bba41582bc162deba561a22
0	33	66gvljvdqrq3is5h	3	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:12.908Z","actor":"random","commandId":"66gvljvdqrq3is5h:1","data":{"mark":"W","row":2,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"e9ff776702a049322cf40919eb834d108581d43e079ba4e1d7441b18ce49c237"}	\\x2c5f41898f70c71ae425aaa71742647faa1587d684ac62bc4a081c91043d9d73
0	34	66gvljvdqrq3is5h	4	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":4,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:12.920Z","actor":"greedy","commandId":"66gvljvdqrq3is5h:2","data":{"mark":"B","row":3,"col":2,"flipped":[[2,1],[2,2]],"chargedMs":0},"prevHash":"8dd2d362666b49199c8a740c11e27360ba533bbb70ea6d3a2c45243c74313c4a"}	\\xcb9f279fd4eb0ebf78be74e2be3e02919d95c386ac4668ab242defee27627462
0	35	66gvljvdqrq3is5h	5	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":5,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:12.926Z","actor":"random","commandId":"66gvljvdqrq3is5h:3","data":{"mark":"W","row":2,"col":3,"flipped":[[2,1],[2,2]],"chargedMs":0},"prevHash":"cf307d696823589b4db1ff33f35174f7c638c110b1be7595f8ade2ccedc1d367"}	\\x8af59c22012c471a646726566b61bd441ee87050a6be048a92b1b5a6924df6c3
0	36	66gvljvdqrq3is5h	6	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":6,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:12.935Z","actor":"greedy","commandId":"66gvljvdqrq3is5h:4","data":{"mark":"B","row":3,"col":0,"flipped":[[2,0],[2,1]],"chargedMs":0},"prevHash":"b67da48d2eb76f41b13fef343fb45252704f5d72240fcdeeac2095aeb6039a18"}	\\x5d6afa0f67f95b7c22693000dd92fd6443798b185908b26811e379bc4a42afb5
0	37	66gvljvdqrq3is5h	7	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":7,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:12.941Z","actor":"random","commandId":"66gvljvdqrq3is5h:5","data":{"mark":"W","row":0,"col":1,"flipped":[[1,2]],"chargedMs":0},"prevHash":"a7f6cdcde38eee61b7965d2ce8389978b0494418871b3fbc88090ff43a20d10d"}	\\xce83509b57ad08a98ac4b948e1e097791660da3daa9427b0b6b3af997a4e1c05
0	38	66gvljvdqrq3is5h	8	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":8,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:12.947Z","actor":"greedy","commandId":"66gvljvdqrq3is5h:6","data":{"mark":"B","row":0,"col":2,"flipped":[[1,2],[2,2]],"chargedMs":0},"prevHash":"c970dc23b70adbbad4ef188c67dd05c35dbc64e03033f89f6bced6e7470d61fc"}	\\x5cfc58015f4b465625dcc51917af4af655a03c88426b54574eddcbc69678a106
0	39	66gvljvdqrq3is5h	9	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":9,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:12.964Z","actor":"random","commandId":"66gvljvdqrq3is5h:7","data":{"mark":"W","row":3,"col":1,"flipped":[[1,1],[2,1]],"chargedMs":0},"prevHash":"38efa172c13e6f2c3b8b426f2ed244ff280e5921d34d3225e722a33bd2fd82ff"}	\\x733d412f6d5cd9485c3621a56a79787c94ba249d86f4b06f1ad1719cdb293259
0	40	66gvljvdqrq3is5h	10	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":10,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:12.976Z","actor":"greedy","commandId":"66gvljvdqrq3is5h:8","data":{"mark":"B","row":0,"col":0,"flipped":[[0,1],[1,1]],"chargedMs":0},"prevHash":"1a8efb45785c0f245000166f7beb0b9fc8ce61e94a1542de901f1374bf293c86"}	\\x3c6065c4ee7b3874204eb0ce54b6fa98836f8f06523ba402fe8a249527caaded
0	41	66gvljvdqrq3is5h	11	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":11,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:12.995Z","actor":"random","commandId":"66gvljvdqrq3is5h:9","data":{"mark":"W","row":3,"col":3,"flipped":[[3,2]],"chargedMs":0},"prevHash":"7b83dde2cceb58e452ea008309cad048eace39b5c15106221e914b5bf86d5f5f"}	\\xcbe25851e5170ccb205ecde7f6df15ecee7d78a1da00158fd7e99a935ec64a7c
0	42	66gvljvdqrq3is5h	12	TurnSkipped	{"streamId":"66gvljvdqrq3is5h","version":12,"type":"TurnSkipped","schema":1,"at":"2026-12-29T04:56:12.995Z","actor":"random","commandId":"66gvljvdqrq3is5h:9","data":{"mark":"B"},"prevHash":"3000f5ea6fd5dd182867ff5c0278558699b2aa4acefcd82a59bdcdeff1fbeaa1"}	\\x17cc1d24d240a720799e6a242a97ee5a3dfb685bd7d5bddd43c62dd2617d3947
0	43	66gvljvdqrq3is5h	13	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":13,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:13.007Z","actor":"random","commandId":"66gvljvdqrq3is5h:10","data":{"mark":"W","row":0,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"b9c046476601b4090812befa6ed1f21dffa7f915a12975a7856e27af4a239ffa"}	\\x8a5bb7645729b9948c46a14ea8eea7c1aca1451291bd4e8246853cf5f1c7420e
0	44	66gvljvdqrq3is5h	14	DiscPlaced	{"streamId":"66gvljvdqrq3is5h","version":14,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:13.012Z","actor":"greedy","commandId":"66gvljvdqrq3is5h:11","data":{"mark":"B","row":1,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"b404257f7f9915a5d409d9fe314b161fb0a62f6454562a3d848e3267d8d07661"}	\\x28033b28afadb5d4563ab18d613fa0e8d674fff274f1be1457ae93d3401dec85
0	45	66gvljvdqrq3is5h	15	MatchEnded	{"streamId":"66gvljvdqrq3is5h","version":15,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:56:13.012Z","actor":"greedy","commandId":"66gvljvdqrq3is5h:11","data":{"winner":"greedy","winnerMark":"B","reason":"completed","pieceCounts":{"B":10,"W":6}},"prevHash":"6acdf981e9ccef047eb2478028c5f70826d876ef49b85d89a01c8fdd6d72822e"}	\\xa85e0fe4d3a3b57368ea62d263fe7e30d25a48c3ddd7ba2a0f0db4dac6b46506
1	32	mzyv5azt6ryqr5ls	2	MatchEnded	{"streamId":"mzyv5azt6ryqr5ls","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:56:13.855Z","actor":"@clock","commandId":"mzyv5azt6ryqr5ls:0","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2026-12-29T04:56:12.877Z","deadline":"2026-12-29T04:56:12.878Z","creditedMs":0},"prevHash":"2e634afe2a93ce9597e1b17f6244cc2d85b6287cde2295f68d663139ec47e8a2"}	\\xd9b9ca904d1ed031050da1a9325efa8e162ecc24f229fc3bcda64e46d1845312
0	46	wfowh3zlwrc6lk63	2	DiscPlaced	{"streamId":"wfowh3zlwrc6lk63","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:56:14.363Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":5228},"prevHash":"089a0ec92b619358a5f866d6807e8a75f53bb97d7132eba95313cb6d8e0ceafb"}	\\xda1044c5badc9cc1f3aac777f317c5f4b9887ef0de34795045599ff1efbe0cd7
\.
COPY public.heads (partition, "position", log_hash) FROM stdin;
1	32	\\xd9b9ca904d1ed031050da1a9325efa8e162ecc24f229fc3bcda64e46d1845312
0	46	\\xda1044c5badc9cc1f3aac777f317c5f4b9887ef0de34795045599ff1efbe0cd7
\.
COPY public.heartbeats (service, partition, beat_at) FROM stdin;
command	0	1798520173507
command	1	1798520173507
bot	0	1798520173555
bot	1	1798520173555
projector	0	1798520173821
projector	1	1798520173821
\.
COPY public.instances (service, instance_id, seen_at, address) FROM stdin;
\.
COPY public.matches (match_id, partition, black, white, size, origin, created_at, version, turn_number, black_discs, white_discs, winner_mark, reason, ended_at, annulled, board, date, event, folded_names, tournament_id) FROM stdin;
importedgame	0	imported:Zoë	imported:=Ben	4	import	1798520166180	4	1	3	0	B	completed	1798520166180	f	BBB./..../..../....	\N	\N	zoe =ben	\N
s2ymnttc5r3cy5js	0	alice	bob	8	operator	1798520166182	2	0	2	2	\N	aborted	1798520166185	f	......../......../......../...WB.../...BW.../......../......../........	\N	\N	\N	\N
gsukd6oqqhqvzyis	0	alice	bob	4	tournament	1798520166235	5	3	3	3	W	resignation	1798520166246	f	WB../.WB./.BW./....	\N	\N	\N	qzqqwzj5srv5oyxv
inoxgpq4gzqymlbm	0	bob	alice	4	tournament	1798520166270	4	2	3	3	\N	aborted	1798520166275	f	WB../.WB./.BW./....	\N	\N	\N	xv2jqguz3d36ye3s
wfowh3zlwrc6lk63	0	alice	greedy	4	operator	1798520166320	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	\N	\N	\N	\N
ncmmzro6og4zrkjy	1	alice	bob	8	operator	1798520166198	5	2	4	1	W	resignation	1798520166203	t	......../......../......../...WB.../...BBB../......../......../........	\N	\N	\N	\N
nxfkzuqtnc6rkwfo	1	alice	bob	8	operator	1798520166201	3	0	2	2	W	forfeit	1798520166217	f	......../......../......../...WB.../...BW.../......../......../........	\N	\N	\N	\N
bwesddmdh7eg2akd	1	alice	bob	4	tournament	1798520166267	5	3	3	3	W	resignation	1798520166273	f	WB../.WB./.BW./....	\N	\N	\N	xv2jqguz3d36ye3s
exhozxf4dsrtfg72	1	bob	random	4	seek	1798520166316	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	\N	\N	\N	\N
66gvljvdqrq3is5h	0	greedy	random	4	operator	1798520172859	15	12	10	6	B	completed	1798520173012	f	BBBW/BBBB/BWBW/BWWW	\N	\N	\N	\N
mzyv5azt6ryqr5ls	1	alice	bob	8	operator	1798520172867	2	0	2	2	W	timeout	1798520173855	f	......../......../......../...WB.../...BW.../......../......../........	\N	\N	\N	\N
\.
COPY public.meta (name, value) FROM stdin;
log_id	650ccc8041035e2ab7e1ad40eb054600
partitions	2
fingerprint	521859af0fd06d5bea1e1aa03988cb3d3afed2e9c1c45aecd1ff791917fed931
epoch	29c42d807dc8438b
checkpoint_public_key	6038e2173f14fe90e7a4faaa111e969ca854e89eb08062ed8f31919f5163c622
\.
COPY public.note_usage (agent_id, size) FROM stdin;
alice	18
\.
COPY public.notes (match_id, agent_id, turn_number, note_id, place, noted_at, public, numbers, fault_kind, fatal, size, dropped, fault_details, text) FROM stdin;
nxfkzuqtnc6rkwfo	alice	0	note:953e7ed26777f6d45c9779d8	0	1798520172815	f	{"eval":1.5}	\N	f	18	\N	\N	A corner, if I can
\.
COPY public.outages (ended_at, began_at, service) FROM stdin;
1798520166496	1798520163128	command
1798520167127	1798520163128	projector
1798520172551	1798520163128	bot
\.
COPY public.receipts (agent_id, command_id, match_id, code, message, turn_number, result, entered_at, sent) FROM stdin;
@setup	register:classic	\N	\N	\N	\N	\N	1798520163152	{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}
@setup	register:greedy	\N	\N	\N	\N	\N	1798520163152	{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}
@setup	register:master	\N	\N	\N	\N	\N	1798520163152	{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}
@setup	register:positional	\N	\N	\N	\N	\N	1798520163152	{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}
@setup	register:random	\N	\N	\N	\N	\N	1798520163152	{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}
@cli:operator	4facb600c4c1221123a511e4	\N	\N	\N	\N	\N	1798520165616	{"commandId":"4facb600c4c1221123a511e4","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"recordRestore","restored":{"epoch":"29c42d807dc8438b","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}}}}
@cli:test	88d84f0707ad1ef7df1caf81	\N	\N	\N	\N	\N	1798520166093	{"commandId":"88d84f0707ad1ef7df1caf81","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}
@cli:test	77be964e54a2346b8c5dd796	\N	\N	\N	\N	\N	1798520166135	{"commandId":"77be964e54a2346b8c5dd796","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}
@cli:test	84ec6e1604a454d5e2257437	\N	\N	\N	\N	\N	1798520166139	{"commandId":"84ec6e1604a454d5e2257437","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}
gone	0168333cbd15c691f033035f	\N	\N	\N	\N	\N	1798520166143	{"commandId":"0168333cbd15c691f033035f","agentId":"gone","matchId":null,"turnNumber":null,"action":{"type":"setSigningKey","agentId":"gone","key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"}}
@cli:test	1a035443fa7d495378985663	\N	\N	\N	\N	\N	1798520166146	{"commandId":"1a035443fa7d495378985663","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"resetSigningKey","agentId":"gone","reason":"The key was lost"}}
@cli:test	cb5b9102ee3d60a1f21d8c20	\N	\N	\N	\N	\N	1798520166163	{"commandId":"cb5b9102ee3d60a1f21d8c20","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"showToken","agentId":"gone"}}
@cli:test	70f403665f4e41a9ac16e571	\N	\N	\N	\N	\N	1798520166171	{"commandId":"70f403665f4e41a9ac16e571","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"openInbox","agentId":"gone"}}
@cli:test	6786e063d7547de347740b2b	\N	\N	\N	\N	\N	1798520166175	{"commandId":"6786e063d7547de347740b2b","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}
@cli:test	2e774f225f17f01072eb6649	\N	\N	\N	\N	\N	1798520166178	{"commandId":"2e774f225f17f01072eb6649","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}
@cli:test	c296335bb74727038e5e0896	importedgame	\N	\N	1	{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}	1798520166180	{"commandId":"c296335bb74727038e5e0896","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}
@cli:test	999b299db73d8e9721b155b3	s2ymnttc5r3cy5js	\N	\N	0	\N	1798520166182	{"commandId":"999b299db73d8e9721b155b3","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}
@cli:test	fa593d3bd09e007bbc0d2247	s2ymnttc5r3cy5js	\N	\N	0	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}	1798520166184	{"commandId":"fa593d3bd09e007bbc0d2247","agentId":"@cli:test","matchId":"s2ymnttc5r3cy5js","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:test	b7956ee324efc09814438054	ncmmzro6og4zrkjy	\N	\N	1	\N	1798520166195	{"commandId":"b7956ee324efc09814438054","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}
@cli:test	aca25010bcbcce6985df4bb7	nxfkzuqtnc6rkwfo	\N	\N	0	\N	1798520166200	{"commandId":"aca25010bcbcce6985df4bb7","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}
alice	c1	ncmmzro6og4zrkjy	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798520166203	{"commandId": "c1", "agentId": "alice", "matchId": "ncmmzro6og4zrkjy", "turnNumber": null, "action": {"type": "resign"}}
@cli:test	0aed432e267753a9a06e57e3	ncmmzro6og4zrkjy	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798520166205	{"commandId":"0aed432e267753a9a06e57e3","agentId":"@cli:test","matchId":"ncmmzro6og4zrkjy","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}
alice	c2	nxfkzuqtnc6rkwfo	no_flips	A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.	0	{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}	1798520166210	{"commandId": "c2", "agentId": "alice", "matchId": "nxfkzuqtnc6rkwfo", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}
@cli:test	7170ae2bc7bb314a223355ad	lostinarestore	\N	\N	\N	\N	1798520166219	{"commandId":"7170ae2bc7bb314a223355ad","agentId":"@cli:test","matchId":"lostinarestore","turnNumber":null,"action":{"type":"retireMatch","result":null}}
@cli:test	7d652029217eaf17d2384ff7	\N	\N	\N	\N	\N	1798520166226	{"commandId":"7d652029217eaf17d2384ff7","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null}}}
@cli:test	4f1afb150c38357f55e5b32a	\N	\N	\N	\N	\N	1798520166231	{"commandId":"4f1afb150c38357f55e5b32a","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"setPrograms","tournamentId":"qzqqwzj5srv5oyxv","digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}}}
@cli:test	51593f2ffe357501a86d8691	gsukd6oqqhqvzyis	\N	\N	2	\N	1798520166234	{"commandId":"51593f2ffe357501a86d8691","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"qzqqwzj5srv5oyxv","game":1,"black":"alice","white":"bob"}}
alice	c3	gsukd6oqqhqvzyis	\N	\N	3	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}	1798520166244	{"commandId": "c3", "agentId": "alice", "matchId": "gsukd6oqqhqvzyis", "turnNumber": null, "action": {"type": "resign"}}
@cli:test	900fd7f928291d1e5dff95ad	\N	\N	\N	\N	\N	1798520166248	{"commandId":"900fd7f928291d1e5dff95ad","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"qzqqwzj5srv5oyxv","game":1,"matchId":"gsukd6oqqhqvzyis"}}
@cli:test	ba3298e100a5e9421d462c99	\N	\N	\N	\N	\N	1798520166258	{"commandId":"ba3298e100a5e9421d462c99","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rerunEntrant","tournamentId":"qzqqwzj5srv5oyxv","agentId":"alice"}}
@cli:test	eb71ad6e470a81fdbfe27e9f	\N	\N	\N	\N	\N	1798520166261	{"commandId":"eb71ad6e470a81fdbfe27e9f","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"qzqqwzj5srv5oyxv"}}
@cli:test	b6824fbd4a89a292fc47f997	\N	\N	\N	\N	\N	1798520166264	{"commandId":"b6824fbd4a89a292fc47f997","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}
@cli:test	13ae4457e519319bf14145e1	bwesddmdh7eg2akd	\N	\N	2	\N	1798520166266	{"commandId":"13ae4457e519319bf14145e1","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"xv2jqguz3d36ye3s","game":1,"black":"alice","white":"bob"}}
@cli:test	221e69b11a44ca5733279345	inoxgpq4gzqymlbm	\N	\N	2	\N	1798520166269	{"commandId":"221e69b11a44ca5733279345","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"xv2jqguz3d36ye3s","game":2,"black":"bob","white":"alice"}}
alice	c4	bwesddmdh7eg2akd	\N	\N	3	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}	1798520166272	{"commandId": "c4", "agentId": "alice", "matchId": "bwesddmdh7eg2akd", "turnNumber": null, "action": {"type": "resign"}}
@cli:test	4f58bfd83216d57598ae0822	inoxgpq4gzqymlbm	\N	\N	2	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}}	1798520166275	{"commandId":"4f58bfd83216d57598ae0822","agentId":"@cli:test","matchId":"inoxgpq4gzqymlbm","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:test	a252ca7e56a89394f952a2e7	\N	\N	\N	\N	\N	1798520166277	{"commandId":"a252ca7e56a89394f952a2e7","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"xv2jqguz3d36ye3s","game":1,"matchId":"bwesddmdh7eg2akd"}}
@cli:test	fc96767db3e95a6b7c409495	\N	\N	\N	\N	\N	1798520166283	{"commandId":"fc96767db3e95a6b7c409495","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"xv2jqguz3d36ye3s","game":2,"matchId":"inoxgpq4gzqymlbm"}}
@cli:test	b0c60d5307d6dc3629528438	\N	\N	\N	\N	\N	1798520166286	{"commandId":"b0c60d5307d6dc3629528438","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"xv2jqguz3d36ye3s"}}
bob	c5	exhozxf4dsrtfg72	\N	\N	0	\N	1798520166290	{"commandId": "c5", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}
@cli:test	10421d750dfc158ed852485b	wfowh3zlwrc6lk63	\N	\N	0	\N	1798520166319	{"commandId":"10421d750dfc158ed852485b","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}
@cli:test	def232d4c070faa20f84290d	66gvljvdqrq3is5h	\N	\N	0	\N	1798520172858	{"commandId":"def232d4c070faa20f84290d","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}
@cli:test	17dd23f6bad79c7570fda0da	mzyv5azt6ryqr5ls	\N	\N	0	\N	1798520172866	{"commandId":"17dd23f6bad79c7570fda0da","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}
greedy	66gvljvdqrq3is5h:0	66gvljvdqrq3is5h	\N	\N	1	\N	1798520172876	{"commandId":"66gvljvdqrq3is5h:0","agentId":"greedy","matchId":"66gvljvdqrq3is5h","turnNumber":0,"action":{"type":"move","row":1,"col":0}}
random	66gvljvdqrq3is5h:1	66gvljvdqrq3is5h	\N	\N	2	\N	1798520172907	{"commandId":"66gvljvdqrq3is5h:1","agentId":"random","matchId":"66gvljvdqrq3is5h","turnNumber":1,"action":{"type":"move","row":2,"col":0}}
greedy	66gvljvdqrq3is5h:2	66gvljvdqrq3is5h	\N	\N	3	\N	1798520172920	{"commandId":"66gvljvdqrq3is5h:2","agentId":"greedy","matchId":"66gvljvdqrq3is5h","turnNumber":2,"action":{"type":"move","row":3,"col":2}}
random	66gvljvdqrq3is5h:3	66gvljvdqrq3is5h	\N	\N	4	\N	1798520172925	{"commandId":"66gvljvdqrq3is5h:3","agentId":"random","matchId":"66gvljvdqrq3is5h","turnNumber":3,"action":{"type":"move","row":2,"col":3}}
greedy	66gvljvdqrq3is5h:4	66gvljvdqrq3is5h	\N	\N	5	\N	1798520172935	{"commandId":"66gvljvdqrq3is5h:4","agentId":"greedy","matchId":"66gvljvdqrq3is5h","turnNumber":4,"action":{"type":"move","row":3,"col":0}}
random	66gvljvdqrq3is5h:5	66gvljvdqrq3is5h	\N	\N	6	\N	1798520172941	{"commandId":"66gvljvdqrq3is5h:5","agentId":"random","matchId":"66gvljvdqrq3is5h","turnNumber":5,"action":{"type":"move","row":0,"col":1}}
greedy	66gvljvdqrq3is5h:6	66gvljvdqrq3is5h	\N	\N	7	\N	1798520172947	{"commandId":"66gvljvdqrq3is5h:6","agentId":"greedy","matchId":"66gvljvdqrq3is5h","turnNumber":6,"action":{"type":"move","row":0,"col":2}}
random	66gvljvdqrq3is5h:7	66gvljvdqrq3is5h	\N	\N	8	\N	1798520172964	{"commandId":"66gvljvdqrq3is5h:7","agentId":"random","matchId":"66gvljvdqrq3is5h","turnNumber":7,"action":{"type":"move","row":3,"col":1}}
greedy	66gvljvdqrq3is5h:8	66gvljvdqrq3is5h	\N	\N	9	\N	1798520172976	{"commandId":"66gvljvdqrq3is5h:8","agentId":"greedy","matchId":"66gvljvdqrq3is5h","turnNumber":8,"action":{"type":"move","row":0,"col":0}}
random	66gvljvdqrq3is5h:9	66gvljvdqrq3is5h	\N	\N	10	\N	1798520172995	{"commandId":"66gvljvdqrq3is5h:9","agentId":"random","matchId":"66gvljvdqrq3is5h","turnNumber":9,"action":{"type":"move","row":3,"col":3}}
random	66gvljvdqrq3is5h:10	66gvljvdqrq3is5h	\N	\N	11	\N	1798520173007	{"commandId":"66gvljvdqrq3is5h:10","agentId":"random","matchId":"66gvljvdqrq3is5h","turnNumber":10,"action":{"type":"move","row":0,"col":3}}
greedy	66gvljvdqrq3is5h:11	66gvljvdqrq3is5h	\N	\N	12	{"winner":"greedy","winnerMark":"B","reason":"completed","pieceCounts":{"B":10,"W":6}}	1798520173011	{"commandId":"66gvljvdqrq3is5h:11","agentId":"greedy","matchId":"66gvljvdqrq3is5h","turnNumber":11,"action":{"type":"move","row":1,"col":3}}
@clock	mzyv5azt6ryqr5ls:0	mzyv5azt6ryqr5ls	\N	\N	0	{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}	1798520173257	{"commandId":"mzyv5azt6ryqr5ls:0","agentId":"@clock","matchId":"mzyv5azt6ryqr5ls","turnNumber":0,"action":{"type":"timeOut"}}
alice	first	wfowh3zlwrc6lk63	\N	\N	1	\N	1798520174355	{"commandId": "first", "agentId": "alice", "matchId": "wfowh3zlwrc6lk63", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}
\.
COPY public.refusals (source, reason, agent_id, number, refused_at, match_id, sample) FROM stdin;
\.
COPY public.seeks (seek_id, agent_id, status) FROM stdin;
exhozxf4dsrtfg72	bob	matched
\.
COPY public.tournaments (tournament_id, name, format, entrants, status, created_at) FROM stdin;
qzqqwzj5srv5oyxv		roundRobin	2	cancelled	1798520166228
xv2jqguz3d36ye3s		roundRobin	2	cancelled	1798520166264
\.
COPY public.tree_cursors (partition, "position") FROM stdin;
1	31
0	45
\.
COPY public.tree_hashes (level, number, hash) FROM stdin;
\.
COPY public.tree_leaves (number, stream_id, version, digest) FROM stdin;
0	agent:random	1	\\x3fbc8ef14c17dc7144ed9a14785838a0063ec82f1616a206d75d8d8de3e72768
1	agent:classic	1	\\xb213d9b2c445fd08f1a25c77c00eb6a57fa93f1400c491406c3b41ae1e49e6a3
2	agent:master	1	\\x48553cb30387c6615f0ce1d766f715de97f40ee399e3cb885469f7482b7a9dac
3	log:restores	1	\\x30b255619048504ffb55a6d20b56ed503fe6a68d2a0e30621d341b810bf2168d
4	agent:alice	1	\\x3716ebd56392c717bbb005b6bf1b2385bb83a1ba6f6022ae56272f076323200a
5	agent:bob	1	\\x8d84090dc7fa8f396b33dd58574f99ac4ee0e518136452cbb0f1ef6b4d913e70
6	agent:gone	1	\\x3339e3361856a863b97fba0d64fec0cd690b4dadb4816df7aa12ddecfa37c877
7	agent:gone	2	\\xbff7d4b1a6232e538df521249fd567d369f7c221f7eeb6a4f34a94f7105f0669
8	agent:gone	3	\\xe05e857e944f734ea2ca7fba76ef0d67230440db5b7e5ea396fcdbb050367035
9	agent:gone	4	\\x0e9e24ac3975c220f66f0fc51e5604bb02cc6dd05f84dd9c7ba4df7dc0e90270
10	agent:gone	5	\\x6091fefef47f38914971433758eb6ab74db187d8199ec1004d243eaa4bc1a006
11	agent:gone	6	\\x7d82d73446cd4bd1fc063216471fd349a918ee49b3f2623e5ab477c480ccdef7
12	agent:gone	7	\\xdb794c9885397aecd196f964c19f06339afe6ed9588b7e983bf39341a4d06d89
13	importedgame	4	\\xfa4f7da844dde668574309218da54c87f51055474976e952a2b84b8e323e7cda
14	s2ymnttc5r3cy5js	2	\\x481bff618fb15248027dd8cf437949fe7cccbe472feed42b334d9ba7114b2e1c
15	lostinarestore	1	\\x57c4497e29bb027ce40b10634cd13dee243fc325c67bab96947d747780e61389
16	gsukd6oqqhqvzyis	5	\\x2181c9a8e6a962d0e3a2835312aedda2b68a9291c1634d64d17b4561f866a062
17	inoxgpq4gzqymlbm	4	\\x85ec92c693e35c17ecc9d4581d4bd4d23d9821fb9cbe924f97e40e997f062065
18	agent:greedy	1	\\xe91e61e3633c6390e2e66923f24975195c05e724ed474c8fba68993c93515c75
19	agent:positional	1	\\xa9aaefd170eab540cf023443d34e7a401b14c0b6d21b0b79026d768fef6a72f6
20	ncmmzro6og4zrkjy	4	\\x0985d15d6d6a8e7e6ce255ad67a92faddc22a132adf84f4694a3cf45bb14c33d
21	ncmmzro6og4zrkjy	5	\\x95a9208cad72528e16d46fc1e1aafeb56bc996a67ef7c57ecf207c8a61596400
22	nxfkzuqtnc6rkwfo	3	\\x3e986ec36095a8b2d5f431f8b2a8f50ae0b2f21425df2ad718c96c015d5f620f
23	tournament:qzqqwzj5srv5oyxv	6	\\xad69aedff1045f26407cb271714aa42dca0f95da685bfdf1f7e1cef274faed26
24	bwesddmdh7eg2akd	5	\\xf99b75403a16d47ca266ee3f71df31d62807f5116fe2a7bdbeb8e2bf6508e21d
25	tournament:xv2jqguz3d36ye3s	6	\\x87ad159f3d4e6708efa28861ca9f5cd5720ede856d8ba75fe2676038880e7103
26	66gvljvdqrq3is5h	15	\\xd5886debebeb7a517b2305887c9480727fe77a0157e892853054e69f1635ceb8
\.
COPY public.turns (match_id, partition, agent_id, turn_number, offered_at, allowance_ms, bank_ms) FROM stdin;
wfowh3zlwrc6lk63	0	alice	0	1798520167023	600000	600000
exhozxf4dsrtfg72	1	bob	0	1798520167023	600000	\N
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
ALTER TABLE ONLY public.note_usage
    ADD CONSTRAINT note_usage_pkey PRIMARY KEY (agent_id);
ALTER TABLE ONLY public.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (match_id, agent_id, turn_number, note_id);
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
ALTER TABLE ONLY public.tree_cursors
    ADD CONSTRAINT tree_cursors_pkey PRIMARY KEY (partition);
ALTER TABLE ONLY public.tree_hashes
    ADD CONSTRAINT tree_hashes_pkey PRIMARY KEY (level, number);
ALTER TABLE ONLY public.tree_leaves
    ADD CONSTRAINT tree_leaves_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (match_id);
CREATE UNIQUE INDEX events_by_stream ON public.events USING btree (stream_id, version);
CREATE INDEX matches_annulled ON public.matches USING btree (origin) WHERE annulled;
CREATE INDEX matches_by_black ON public.matches USING btree (black, created_at, match_id);
CREATE INDEX matches_by_reason ON public.matches USING btree (reason, created_at, match_id);
CREATE INDEX matches_by_time ON public.matches USING btree (created_at, match_id);
CREATE INDEX matches_by_tournament ON public.matches USING btree (tournament_id, created_at, match_id) WHERE (tournament_id IS NOT NULL);
CREATE INDEX matches_by_white ON public.matches USING btree (white, created_at, match_id);
CREATE INDEX notes_by_agent ON public.notes USING btree (agent_id, noted_at);
CREATE INDEX receipts_by_match ON public.receipts USING btree (match_id);
CREATE INDEX receipts_by_time ON public.receipts USING btree (entered_at);
CREATE INDEX seeks_by_status ON public.seeks USING btree (status, agent_id);
CREATE UNIQUE INDEX tree_leaves_by_stream ON public.tree_leaves USING btree (stream_id, version);
CREATE TRIGGER events_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
CREATE TRIGGER receipts_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.receipts FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
CREATE TRIGGER tree_hashes_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.tree_hashes FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
CREATE TRIGGER tree_leaves_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.tree_leaves FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
