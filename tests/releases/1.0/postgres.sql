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
random	house	f	1798198977144
classic	house	f	1798198977144
master	house	f	1798198977144
alice	player	f	1798198977487
bob	player	f	1798198977499
gone	player	t	1798198977501
greedy	house	f	1798198977144
positional	house	f	1798198977144
\.
COPY public.alembic_version (version_num) FROM stdin;
0001
\.
COPY public.cursors (partition, projected, published) FROM stdin;
0	25	25
1	34	34
\.
COPY public.events (partition, "position", stream_id, version, type, body, log_hash) FROM stdin;
0	1	agent:random	1	AgentRegistered	{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T11:42:57.144Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"40141b1682cc0241a13ac7bbb8e89388"},"prevHash":null}	\\xfc8009d88cbd9392a43a8e132ba1418d71dd9e06daa278648b03bdcd9adcd8fa
0	2	agent:classic	1	AgentRegistered	{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T11:42:57.144Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"b718db0782e11db71401e3ff57e60eda"},"prevHash":null}	\\x7e94917125dee171b19a0eaeadadb3552c333cd8148e3499f2bbbd892e1730ee
0	3	agent:master	1	AgentRegistered	{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T11:42:57.144Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"7ac6b0a0eb3a616cbacec96324b297e9"},"prevHash":null}	\\x52f4ba12aebd6544ecd15ee5c3884bd994e735ae88116598b7f633a49ba54a92
1	1	agent:greedy	1	AgentRegistered	{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T11:42:57.144Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"2908b90b4ef97f39f23113874e031584"},"prevHash":null}	\\x31fff5590816c7e093d5a97dcc7d38cc9772dd0d55bd9d6518b63879f3caf4a0
1	2	agent:positional	1	AgentRegistered	{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T11:42:57.144Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"ec1397369f2a321f219b3baf7325d581"},"prevHash":null}	\\xeb00b8afefb66ab549779d16f5dcbb2bc63c0f3e720f8d1db23856c36f30f607
0	4	agent:alice	1	AgentRegistered	{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T11:42:57.487Z","actor":"@cli:operator","commandId":"615e3a9e0ff022ecd4eb012d","data":{"agentId":"alice","role":"player","salt":"6df809334f092ab1652c7fac96d3926b"},"prevHash":null}	\\xb93d370c1e94bef9a6dda1f30354c44377d67d8e9f4bdbf53ac15d337a0c80b4
0	5	agent:bob	1	AgentRegistered	{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T11:42:57.499Z","actor":"@cli:operator","commandId":"176309b44bbcbbda007330b9","data":{"agentId":"bob","role":"player","salt":"b6cbab95ff1851b483d4c9779ec72fb5"},"prevHash":null}	\\x68a3a9af636948e09b8d5875498f98665031f0d9e5271c563a14c910cb5ca203
0	6	agent:gone	1	AgentRegistered	{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T11:42:57.501Z","actor":"@cli:operator","commandId":"d45aac18285857b04c6cc877","data":{"agentId":"gone","role":"player","salt":"65b5ac15e4f83c54744fbb6cabe0fd20"},"prevHash":null}	\\x87e7e47c926d09455744e0a13e73eeacf564306490963f759a2f895b5c1640e4
0	7	agent:gone	2	KeyRotated	{"streamId":"agent:gone","version":2,"type":"KeyRotated","schema":1,"at":"2026-12-25T11:42:57.503Z","actor":"@cli:operator","commandId":"7c5fd1ac038be0c3989731d8","data":{"salt":"d6540fe92f9a6db0a27ac743fe14e85b"},"prevHash":"50fe322a2ef5c9e8a65d8209b106927289031e1d45f0b6496f87792bda88c966"}	\\xd8fc36a64b3b04e1071960b2200ee276ab44eb577be455cd92969de9d80e5ee0
0	8	agent:gone	3	AgentRevoked	{"streamId":"agent:gone","version":3,"type":"AgentRevoked","schema":1,"at":"2026-12-25T11:42:57.504Z","actor":"@cli:operator","commandId":"44b965f8f9ff85e4366a1f95","data":{},"prevHash":"dc6c1b45d70e9179e97a372ecb27bf3ed6cf0187be8de383c443a398e7b10753"}	\\xcd2335b37ca8abdfefa15a9069b9ddf40912f371e0013366a1ab36aa245e70f6
0	9	importedgame	1	MatchCreated	{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T11:42:57.505Z","actor":"@cli:operator","commandId":"d95a6894e49f957a363b94d2","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}	\\x969ad89fcd32580f6e932fbe4639bdacd6134b3bb7a3951bfbc0926905b873c6
0	10	importedgame	2	TurnSkipped	{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2026-12-25T11:42:57.505Z","actor":"@cli:operator","commandId":"d95a6894e49f957a363b94d2","data":{"mark":"W"},"prevHash":"8bb71e4a14f4e82e34aa075d59dbeae82bbf410e457b13e74223b6981dcccb85"}	\\x0266c9ac314196c3c1749c6c459c3a6e9a4513a0bc016b6cdaad6d62f2cb7df4
0	11	importedgame	3	DiscPlaced	{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:57.505Z","actor":"@cli:operator","commandId":"d95a6894e49f957a363b94d2","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"4a94978b894ed03b2055e7af808b7aec3c2990ee1f92a561789419cddcc9863c"}	\\xfa6e6cecb9b007e60e1f7e7eee9ea9e58334b545c3fbaa3b69cdd723cf52196b
0	12	importedgame	4	MatchEnded	{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T11:42:57.505Z","actor":"@cli:operator","commandId":"d95a6894e49f957a363b94d2","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"6b8bdbb35125381d29e85d17ff5f9c1fa47b868dc4879051b5c544d8544c4f69"}	\\x8585d76b42fc75158653a5d52e909646d10a3cee38c8c3fdf136dd85b82fcdfc
0	13	mqpacgboaf34jpdv	1	MatchCreated	{"streamId":"mqpacgboaf34jpdv","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T11:42:57.507Z","actor":"@cli:operator","commandId":"d58012b7b98d90bb0988fdb6","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x5db24f85879b202636fba4541898b31c9cfa642bd316697b8038b6f43f754ea2
0	14	mqpacgboaf34jpdv	2	MatchEnded	{"streamId":"mqpacgboaf34jpdv","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T11:42:57.508Z","actor":"@cli:operator","commandId":"3d23bd08fd9a94f21d744456","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"e6d678b68a3a7403e445e059f5cb72f2f83985e42b74b6e202864fa324db786c"}	\\x36491431717a0fe3ad5dd557e672787436acd0aecb4038de38343606fcf86664
1	3	lfymtu6cvvbjvxga	1	MatchCreated	{"streamId":"lfymtu6cvvbjvxga","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T11:42:57.509Z","actor":"@cli:operator","commandId":"61a3fe2aed338759960887e5","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x6f7f5111be4c3592cfabd0cd18e4ec6bf4fc07d5de791f10ca5802873d6cd056
1	4	lfymtu6cvvbjvxga	2	DiscPlaced	{"streamId":"lfymtu6cvvbjvxga","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:57.509Z","actor":"@cli:operator","commandId":"61a3fe2aed338759960887e5","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"d9230082919c2299a11903cc5c7294abbf57fdd891529175fcbe96c8df24a7d7"}	\\x6efe26178e873ce6789985b0f14715650df30a52ef1d56796db89292f2a2e1b8
0	15	l5tjxhvftdnn23ty	1	MatchCreated	{"streamId":"l5tjxhvftdnn23ty","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T11:42:57.510Z","actor":"@cli:operator","commandId":"bed204922834ac875f2b8fd4","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}	\\x67ff4bf81651a28a7635a1debf2116974402d8c5784830c3de7e49ac70b40490
1	5	lfymtu6cvvbjvxga	3	PlayerResigned	{"streamId":"lfymtu6cvvbjvxga","version":3,"type":"PlayerResigned","schema":1,"at":"2026-12-25T11:42:57.512Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"825e40d15b50a60fd959a2acd2e74d34fd73669901acf9de60446d8fa296c11c"}	\\xa2d3859454b6f15d619c34dbf7792c04dc6e181d3df744938267582e39ff2b15
1	6	lfymtu6cvvbjvxga	4	MatchEnded	{"streamId":"lfymtu6cvvbjvxga","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T11:42:57.512Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"5f90205889fff787ce13ab6198665429430e476efefc3d1aab6f9b6adde00574"}	\\xdb275cbcc7fc763667ef54ed1ec86fe4ae07badff5f026cbe6e4ab64c7bffcac
1	7	lfymtu6cvvbjvxga	5	MatchAnnulled	{"streamId":"lfymtu6cvvbjvxga","version":5,"type":"MatchAnnulled","schema":1,"at":"2026-12-25T11:42:57.518Z","actor":"@cli:operator","commandId":"378085729ea0eee0b92117f6","data":{"reason":"A false start"},"prevHash":"3c71552b756d28e372e7388fa9400e91a55bb78d444f99db9bb030ea1cffbce9"}	\\x4f75fe03eda7e525888fcc80056b4acd6aa4099673cb87bb5649b9aeb86517be
0	16	l5tjxhvftdnn23ty	2	MoveRejected	{"streamId":"l5tjxhvftdnn23ty","version":2,"type":"MoveRejected","schema":1,"at":"2026-12-25T11:42:57.526Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"d3dd41227454b040f2422083a9ef43519948fa8b5b420b273acf573d944a80ec"}	\\x06aa16da662fb7358602473e52605bd5d3083c0ff0c47fa691fe46cc753f85b2
0	17	l5tjxhvftdnn23ty	3	MatchEnded	{"streamId":"l5tjxhvftdnn23ty","version":3,"type":"MatchEnded","schema":1,"at":"2026-12-25T11:42:57.526Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"338d9dbfd7e2f6490f1b2a65cc5bdd4010d0bf083e5d06fb23a84ffbc5a91b73"}	\\xce54ac5dde21ec9ae933b8aa963e433b65ef03cc949dd37fd2f645f87a3148ef
0	18	tournament:yr6jq25shgk5i34c	1	TournamentCreated	{"streamId":"tournament:yr6jq25shgk5i34c","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-25T11:42:57.528Z","actor":"@cli:operator","commandId":"2ec73ea663091150851d0268","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["d3d4"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}	\\x5f0e36c7fc589fc46db507a77ec4dce1e06906714fd5e2ef88588895cc189a7c
0	19	tournament:yr6jq25shgk5i34c	2	GameStarted	{"streamId":"tournament:yr6jq25shgk5i34c","version":2,"type":"GameStarted","schema":1,"at":"2026-12-25T11:42:57.530Z","actor":"@cli:operator","commandId":"9f8bfb781dc65bf5fe5fb84f","data":{"game":1,"black":"alice","white":"bob","matchId":"awe4pgiylk5tkpcg"},"prevHash":"d4ff351a7c687a39c740a5a7883968f283868484f909a52446732684ebf4d252"}	\\x82c394faad04f7b120cccc9b0542bf66481f67a3747876156f9a46b4c7597da2
1	8	awe4pgiylk5tkpcg	1	MatchCreated	{"streamId":"awe4pgiylk5tkpcg","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T11:42:57.530Z","actor":"@cli:operator","commandId":"9f8bfb781dc65bf5fe5fb84f","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"yr6jq25shgk5i34c","game":"1"}},"maxIllegalMoves":null},"prevHash":null}	\\x1fd2a085fc3c168c836c80b78b169bf247f6e81103ad6252767236548282a025
1	9	awe4pgiylk5tkpcg	2	DiscPlaced	{"streamId":"awe4pgiylk5tkpcg","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:57.530Z","actor":"@cli:operator","commandId":"9f8bfb781dc65bf5fe5fb84f","data":{"mark":"B","row":2,"col":3,"flipped":[[2,2]],"chargedMs":0,"opening":true},"prevHash":"f5334a525b3c0c04eedc8ddd455d84dded04a05fd066d7a34d2686a1d5eff03e"}	\\x64b36d32bedb54d91105107b81abad84d3d806da543ca97e2c0ef6614c627778
1	10	awe4pgiylk5tkpcg	3	DiscPlaced	{"streamId":"awe4pgiylk5tkpcg","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:57.530Z","actor":"@cli:operator","commandId":"9f8bfb781dc65bf5fe5fb84f","data":{"mark":"W","row":3,"col":3,"flipped":[[2,2]],"chargedMs":0,"opening":true},"prevHash":"ef7fd7981daaaa58b9671b3ad80033270f5d738d70b9136c84d93f7652bf69bc"}	\\xa4d0a8e53270bd99b2eb29930dc41932cf74cccfc6ee518c0917e23f249fa083
0	20	tournament:yr6jq25shgk5i34c	3	GameStarted	{"streamId":"tournament:yr6jq25shgk5i34c","version":3,"type":"GameStarted","schema":1,"at":"2026-12-25T11:42:57.531Z","actor":"@cli:operator","commandId":"94147d995c3c2428bb5c4ff3","data":{"game":2,"black":"bob","white":"alice","matchId":"4kwlco7lwijbyarc"},"prevHash":"c4747daece9f1a58c8762820a992eea5edd58f2121423749884e587c84d2433e"}	\\xcdb4d96a8b769e135a6074ff64fa90e0c892aaa6910408be92a04c6188e5d2a1
1	11	4kwlco7lwijbyarc	1	MatchCreated	{"streamId":"4kwlco7lwijbyarc","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T11:42:57.531Z","actor":"@cli:operator","commandId":"94147d995c3c2428bb5c4ff3","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"alice"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"yr6jq25shgk5i34c","game":"2"}},"maxIllegalMoves":null},"prevHash":null}	\\x7b6fcb8911c707c147102fd2e24e627b154b38d7898cad772cab66efa527e442
1	12	4kwlco7lwijbyarc	2	DiscPlaced	{"streamId":"4kwlco7lwijbyarc","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:57.531Z","actor":"@cli:operator","commandId":"94147d995c3c2428bb5c4ff3","data":{"mark":"B","row":2,"col":3,"flipped":[[2,2]],"chargedMs":0,"opening":true},"prevHash":"08b6870fb0bacf7ef4f4acadb5eeedd97830b62b10fa3d323b4ad05f9df6993e"}	\\x0565f30afd0d095dffb71ad3894c859f0b3817c2631acb6e877d5a439c668ddb
1	13	4kwlco7lwijbyarc	3	DiscPlaced	{"streamId":"4kwlco7lwijbyarc","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:57.531Z","actor":"@cli:operator","commandId":"94147d995c3c2428bb5c4ff3","data":{"mark":"W","row":3,"col":3,"flipped":[[2,2]],"chargedMs":0,"opening":true},"prevHash":"39ffc0f162a84dfb836c1a4bf59b906d4a674f0ac98908fee6ad48aeb939b410"}	\\x6ba34dcf54b39e2d3ad02dc77dff4b4985e069ce57756b13af75aece9ed5c1b5
1	14	awe4pgiylk5tkpcg	4	PlayerResigned	{"streamId":"awe4pgiylk5tkpcg","version":4,"type":"PlayerResigned","schema":1,"at":"2026-12-25T11:42:57.532Z","actor":"alice","commandId":"c3","data":{"mark":"B"},"prevHash":"7840fbc03a0648c4f8195a5fa2fb41eaa4d579b2a02f0b3e3ee0e4a1b7e630be"}	\\x9f94e9412b01bda80ceb1e04910e9a15408497e49e6e43ce5d0f1fc1792835ae
1	15	awe4pgiylk5tkpcg	5	MatchEnded	{"streamId":"awe4pgiylk5tkpcg","version":5,"type":"MatchEnded","schema":1,"at":"2026-12-25T11:42:57.532Z","actor":"alice","commandId":"c3","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"c0eba91cbee2711c790c3a9542f78cd6fed0cc049be1fbbc2e9bfe19f671428d"}	\\x962bc269f39cecde4aa503cca7f4498dbd1b41a5fc78e2050a0b8b44cdcb8b78
1	16	4kwlco7lwijbyarc	4	MatchEnded	{"streamId":"4kwlco7lwijbyarc","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T11:42:57.534Z","actor":"@cli:operator","commandId":"5215def739723e8116e2f99d","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}},"prevHash":"c2d3ef9c36242008892fd990d9fccd5aec5dcf8b2c01b1dd55d269b1dcdf0885"}	\\xc9028d67f0a60a953904edbd3cca6b212ef1f5a800577aa155312f5d815c2b68
0	21	tournament:yr6jq25shgk5i34c	4	GameEnded	{"streamId":"tournament:yr6jq25shgk5i34c","version":4,"type":"GameEnded","schema":1,"at":"2026-12-25T11:42:57.538Z","actor":"@cli:operator","commandId":"9595b7fff895a87deeed0f42","data":{"game":1,"black":"alice","white":"bob","matchId":"awe4pgiylk5tkpcg","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"absent":null},"prevHash":"38f31d8001e5204d5db7b2687b16e91c56accb723fee5aff0c9d2692daa9274e"}	\\x7f9312a8fff56a31eeb5c4a2887bed3816d866a56f65165c9e43482fd5620aca
0	22	tournament:yr6jq25shgk5i34c	5	GameVoided	{"streamId":"tournament:yr6jq25shgk5i34c","version":5,"type":"GameVoided","schema":1,"at":"2026-12-25T11:42:57.540Z","actor":"@cli:operator","commandId":"59c567d9943b566c62b81694","data":{"game":2,"matchId":"4kwlco7lwijbyarc"},"prevHash":"2fbd29096407fa6a28e0cf9395d1d7cae8f87fc2edc93405a23e1ac0f33edcb4"}	\\x0aa11d9ade40eec0b20ebf22f674205f49866427f3162f9961854fd13345654e
0	23	tournament:yr6jq25shgk5i34c	6	TournamentEnded	{"streamId":"tournament:yr6jq25shgk5i34c","version":6,"type":"TournamentEnded","schema":1,"at":"2026-12-25T11:42:57.542Z","actor":"@cli:operator","commandId":"0b8f83baffc4c4bff54dcea9","data":{"reason":"cancelled","verdict":null},"prevHash":"5f168a314ece6ffdd28922d5b88e4216dd0970d7d4be900b51471a66390c3b58"}	\\x7af09ef0616bbdd0e12df5926f3ac0f393f141eb2b76a591b0a2565c554f3832
0	24	x3d33gt5okibqtty	1	MatchCreated	{"streamId":"x3d33gt5okibqtty","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T11:42:57.558Z","actor":"bob","commandId":"c4","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}	\\x0683fd25150fa7daaadbea53c4c44bcd2be7f0c6531c95f224a63c53001618fb
1	17	seek:x3d33gt5okibqtty	1	SeekPosted	{"streamId":"seek:x3d33gt5okibqtty","version":1,"type":"SeekPosted","schema":1,"at":"2026-12-25T11:42:57.558Z","actor":"bob","commandId":"c4","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2026-12-25T11:52:57.558Z"},"prevHash":null}	\\xb413a685e296f8b660326b7902c9147286b6c4168900c4fb517e8d5fa8adb8b6
1	18	seek:x3d33gt5okibqtty	2	SeekClosed	{"streamId":"seek:x3d33gt5okibqtty","version":2,"type":"SeekClosed","schema":1,"at":"2026-12-25T11:42:57.558Z","actor":"bob","commandId":"c4","data":{"status":"matched","matchId":"x3d33gt5okibqtty"},"prevHash":"cd4b2950aca8d08e3c35a3384abfa362248ee6f922e5420342594fb166ec2da4"}	\\x8d20338be7b8ae3307b4ceaa96f6eb0d36f2c276496cf2d4816fb3cc6c001ff8
0	25	nvzm5n2vhhhmw3ug	1	MatchCreated	{"streamId":"nvzm5n2vhhhmw3ug","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T11:42:57.561Z","actor":"@cli:operator","commandId":"b9696594c3c14739595b6991","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x8a92b6bc4c16a633d30cddab7de8730863fe9e077e12f42b278d44e0e77a1e74
1	19	n7vbz6va4kmnr4sp	1	MatchCreated	{"streamId":"n7vbz6va4kmnr4sp","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T11:42:59.259Z","actor":"@cli:operator","commandId":"06cf6fbce69ba84def8f8f23","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x34f925047a752f62714f2a663824c88331627106e73d84ea18640eff8bbf5d51
1	20	whxxscyodmerk2pl	1	MatchCreated	{"streamId":"whxxscyodmerk2pl","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T11:42:59.271Z","actor":"@cli:operator","commandId":"9bccaa9c6f0839cb91d484fb","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x5e8604b05d8e47ca1368c71da74f6d6ca8a7799a6caba27a5d7321f5f403c291
1	21	n7vbz6va4kmnr4sp	2	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.277Z","actor":"greedy","commandId":"n7vbz6va4kmnr4sp:0","data":{"mark":"B","row":3,"col":2,"flipped":[[2,2]],"chargedMs":0},"prevHash":"ea2cf7dc63216b35c49f8a05081379e99608dc4de57a71e822d68bc296b57cb5"}	\\x16ee3179c0a041fb6709ec637dd9123760b27749c83eb21a0435013e92a44e25
1	22	n7vbz6va4kmnr4sp	3	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.281Z","actor":"random","commandId":"n7vbz6va4kmnr4sp:1","data":{"mark":"W","row":1,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"abb1d76f06d040218e81b2a2ca5b0c9143a36bd551bf6c4fbc1f446755773c1d"}	\\xce36155bd890232f4fa73f28f03eaa57ad2743f41aad18234199cd378e9299a4
1	23	n7vbz6va4kmnr4sp	4	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":4,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.285Z","actor":"greedy","commandId":"n7vbz6va4kmnr4sp:2","data":{"mark":"B","row":0,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"e42ce5526668ce46ba148de748220ec03736c3ec63d8294ee0631bd487afd51c"}	\\xded9d7845acf9f67190e8402328f114f5f6673a5f0e8b11dddbb456bdbc0e7f3
1	24	n7vbz6va4kmnr4sp	5	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":5,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.288Z","actor":"random","commandId":"n7vbz6va4kmnr4sp:3","data":{"mark":"W","row":3,"col":3,"flipped":[[2,2]],"chargedMs":0},"prevHash":"2ab7302db121808b1717c45c9b8469b858b25118066b75ff66d65460f035a26d"}	\\x897783b9be0169e4c6f0c640c3217cd86c464f87ee0049b32f27a16fc5954926
1	25	n7vbz6va4kmnr4sp	6	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":6,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.291Z","actor":"greedy","commandId":"n7vbz6va4kmnr4sp:4","data":{"mark":"B","row":2,"col":3,"flipped":[[1,3],[2,2]],"chargedMs":0},"prevHash":"230f525e8549b802a80d09eb7c1621b705f4a7cebb211c51f29372820a647eee"}	\\xfa5f2ca90c19a210d8e663e61b67cd872ee6a686588ccd0eb2d77bb5ec7e272b
1	26	n7vbz6va4kmnr4sp	7	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":7,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.295Z","actor":"random","commandId":"n7vbz6va4kmnr4sp:5","data":{"mark":"W","row":3,"col":1,"flipped":[[2,1],[3,2]],"chargedMs":0},"prevHash":"79a2ac49b7420de1f3546faf78fe6d5a5211ef9469abb148aec8ee16a7729ab4"}	\\x8c07e5842cc9ec0715b1f2a5baa014a5f9e90e5c4d7cd661c39e64f08e7de59a
1	27	n7vbz6va4kmnr4sp	8	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":8,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.301Z","actor":"greedy","commandId":"n7vbz6va4kmnr4sp:6","data":{"mark":"B","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"66041c5661609dbd7d94b571e7579973c85bbdaca279b24e020380b5b5fdc911"}	\\x1b97cbbd073ee284fb196c1081fef131573f26a703dfe25ace38d6501dcab001
1	28	n7vbz6va4kmnr4sp	9	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":9,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.306Z","actor":"random","commandId":"n7vbz6va4kmnr4sp:7","data":{"mark":"W","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0},"prevHash":"eca495d7dbafbf1bdc8a7591239794833dfdb09d7b24d3f8b7c204a61c2c1791"}	\\xaf69aab8d8a64aa9a6ad11be740219173a7c917b2426e65fc42ee54c94b9fdc4
1	29	n7vbz6va4kmnr4sp	10	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":10,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.311Z","actor":"greedy","commandId":"n7vbz6va4kmnr4sp:8","data":{"mark":"B","row":3,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"87cdc6e00d220c1f9dd58f59985936346789712c2ab7b7611f250da5a808b31a"}	\\x35d6ee215bdd8356423f5f4133b6ccf872d1a6556e204e0ac7d404fe40e0e5ca
1	30	n7vbz6va4kmnr4sp	11	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":11,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.315Z","actor":"random","commandId":"n7vbz6va4kmnr4sp:9","data":{"mark":"W","row":1,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"66743203d6d468d36ff5512ef12b811511cf97b84a0b5d748104af6d37e9c036"}	\\x966cfc35246b3b90ec2e4ecb62bc1fe7f54c0183ad8831ec81e84e56c92f3e9a
1	31	n7vbz6va4kmnr4sp	12	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":12,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.319Z","actor":"greedy","commandId":"n7vbz6va4kmnr4sp:10","data":{"mark":"B","row":2,"col":0,"flipped":[[1,0],[2,1]],"chargedMs":0},"prevHash":"f526bc63dc9df49d7e767d3bc7d675aea42e9b8fba5e5d8de40fb7bc5fa3bbe2"}	\\x244ea74588ba7f119645e2edfc8545c23daa99e1b45975211e92ab3ae985dcc5
1	32	n7vbz6va4kmnr4sp	13	DiscPlaced	{"streamId":"n7vbz6va4kmnr4sp","version":13,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:42:59.324Z","actor":"random","commandId":"n7vbz6va4kmnr4sp:11","data":{"mark":"W","row":0,"col":2,"flipped":[[1,2],[2,2]],"chargedMs":0},"prevHash":"20516f002df119a89fe3f265ea60e2e4980f61e53e5615ad122a212eae791960"}	\\x5553804e7aacb0108b82dc469cff0220d0ebdf2361433ee09564aee0a896aec1
1	33	n7vbz6va4kmnr4sp	14	MatchEnded	{"streamId":"n7vbz6va4kmnr4sp","version":14,"type":"MatchEnded","schema":1,"at":"2026-12-25T11:42:59.324Z","actor":"random","commandId":"n7vbz6va4kmnr4sp:11","data":{"winner":null,"winnerMark":null,"reason":"completed","pieceCounts":{"B":8,"W":8}},"prevHash":"292df9febe834d54a5fc7f51d6d88bfff22c3358f21176063f65b8364270be4e"}	\\x1949397d3ab0b68a4f1322314294081e78097eb892156229f29786b50119ce13
1	34	whxxscyodmerk2pl	2	MatchEnded	{"streamId":"whxxscyodmerk2pl","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T11:42:59.681Z","actor":"@clock","commandId":"whxxscyodmerk2pl:0:1798198979278","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2026-12-25T11:42:59.277Z","deadline":"2026-12-25T11:42:59.278Z","creditedMs":0},"prevHash":"20d5ebbf70735511b7ebe434efa59a6237329ae7887293cdf40d83e33f60d578"}	\\xdc098a4c1e752ee1b840299610d51bab83e7021f0b93548158ba81f5d5960821
0	26	nvzm5n2vhhhmw3ug	2	DiscPlaced	{"streamId":"nvzm5n2vhhhmw3ug","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T11:43:00.217Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":2538},"prevHash":"010e728daa7f4026fb95515ef11359bd1ca534bce7cbf5f83a99583b25ed3ae1"}	\\xc0ed25bcc0fa7905ef273ea607e67facf8da157242e67823e19fa34f67f9c19d
\.
COPY public.heads (partition, "position", log_hash) FROM stdin;
1	34	\\xdc098a4c1e752ee1b840299610d51bab83e7021f0b93548158ba81f5d5960821
0	26	\\xc0ed25bcc0fa7905ef273ea607e67facf8da157242e67823e19fa34f67f9c19d
\.
COPY public.heartbeats (service, partition, beat_at) FROM stdin;
bot	0	1798198979247
bot	1	1798198979247
projector	0	1798198979268
projector	1	1798198979268
command	0	1798198979667
command	1	1798198979667
\.
COPY public.instances (service, instance_id, seen_at, address) FROM stdin;
\.
COPY public.matches (match_id, partition, black, white, size, origin, created_at, version, turn_number, black_discs, white_discs, winner_mark, reason, ended_at, annulled, board, black_view, white_view) FROM stdin;
importedgame	0	imported:Zoë	imported:=Ben	4	import	1798198977505	4	1	3	0	B	completed	1798198977505	f	BBB./..../..../....	{"gameId":"reversi","you":"imported:Zoë","yourMark":"B","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"imported:=Ben","yourMark":"W","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}
mqpacgboaf34jpdv	0	alice	bob	8	operator	1798198977507	2	0	2	2	\N	aborted	1798198977508	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
4kwlco7lwijbyarc	1	bob	alice	4	tournament	1798198977531	4	2	3	3	\N	aborted	1798198977534	f	..../.WB./.BWB/...W	{"gameId":"reversi","you":"bob","yourMark":"B","turnNumber":2,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W","B"],[null,null,null,"W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":3},"lastMove":{"player":"alice","mark":"W","row":3,"col":3,"flipped":[[2,2]]},"recentMoves":[{"player":"alice","mark":"W","row":3,"col":3,"flipped":[[2,2]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"alice","yourMark":"W","turnNumber":2,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W","B"],[null,null,null,"W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":3},"lastMove":{"player":"alice","mark":"W","row":3,"col":3,"flipped":[[2,2]]},"recentMoves":[{"player":"alice","mark":"W","row":3,"col":3,"flipped":[[2,2]]}],"opponentPassed":false,"youWerePassed":false}
l5tjxhvftdnn23ty	0	alice	bob	8	operator	1798198977510	3	0	2	2	W	forfeit	1798198977526	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
x3d33gt5okibqtty	0	bob	random	4	seek	1798198977558	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	{"gameId":"reversi","you":"bob","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
nvzm5n2vhhhmw3ug	0	alice	greedy	4	operator	1798198977561	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"greedy","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
lfymtu6cvvbjvxga	1	alice	bob	8	operator	1798198977509	5	2	4	1	W	resignation	1798198977512	t	......../......../......../...WB.../...BBB../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}
awe4pgiylk5tkpcg	1	alice	bob	4	tournament	1798198977530	5	3	3	3	W	resignation	1798198977532	f	..../.WB./.BWB/...W	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":3,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W","B"],[null,null,null,"W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":3},"lastMove":{"player":"bob","mark":"W","row":3,"col":3,"flipped":[[2,2]]},"recentMoves":[{"player":"bob","mark":"W","row":3,"col":3,"flipped":[[2,2]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":3,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W","B"],[null,null,null,"W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":3},"lastMove":{"player":"bob","mark":"W","row":3,"col":3,"flipped":[[2,2]]},"recentMoves":[{"player":"bob","mark":"W","row":3,"col":3,"flipped":[[2,2]]}],"opponentPassed":false,"youWerePassed":false}
n7vbz6va4kmnr4sp	1	greedy	random	4	operator	1798198979259	14	12	8	8	\N	completed	1798198979324	f	BWWB/BWWB/BBWB/BWWW	{"gameId":"reversi","you":"greedy","yourMark":"B","turnNumber":12,"board":[["B","W","W","B"],["B","W","W","B"],["B","B","W","B"],["B","W","W","W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":8,"W":8},"lastMove":{"player":"random","mark":"W","row":0,"col":2,"flipped":[[1,2],[2,2]]},"recentMoves":[{"player":"random","mark":"W","row":0,"col":2,"flipped":[[1,2],[2,2]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":12,"board":[["B","W","W","B"],["B","W","W","B"],["B","B","W","B"],["B","W","W","W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":8,"W":8},"lastMove":{"player":"random","mark":"W","row":0,"col":2,"flipped":[[1,2],[2,2]]},"recentMoves":[{"player":"random","mark":"W","row":0,"col":2,"flipped":[[1,2],[2,2]]}],"opponentPassed":false,"youWerePassed":false}
whxxscyodmerk2pl	1	alice	bob	8	operator	1798198979271	2	0	2	2	W	timeout	1798198979681	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
\.
COPY public.meta (name, value) FROM stdin;
log_id	6c0e1846604f8e5cf3683723a33ec896
partitions	2
fingerprint	521859af0fd06d5bea1e1aa03988cb3d3afed2e9c1c45aecd1ff791917fed931
epoch	1
checkpoint_public_key	45bb0159b468bd5f5ed27ffafeb121fb0348bfd75224d3c5e0171a607b33df5a
\.
COPY public.outages (ended_at, began_at, service) FROM stdin;
1798198979247	1798198977115	bot
\.
COPY public.receipts (agent_id, command_id, match_id, code, message, turn_number, result, entered_at, sent) FROM stdin;
@setup	register:classic	\N	\N	\N	\N	\N	1798198977122	{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}
@setup	register:greedy	\N	\N	\N	\N	\N	1798198977122	{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}
@setup	register:master	\N	\N	\N	\N	\N	1798198977122	{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}
@setup	register:positional	\N	\N	\N	\N	\N	1798198977122	{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}
@setup	register:random	\N	\N	\N	\N	\N	1798198977122	{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}
@cli:operator	615e3a9e0ff022ecd4eb012d	\N	\N	\N	\N	\N	1798198977463	{"commandId":"615e3a9e0ff022ecd4eb012d","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}
@cli:operator	176309b44bbcbbda007330b9	\N	\N	\N	\N	\N	1798198977498	{"commandId":"176309b44bbcbbda007330b9","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}
@cli:operator	d45aac18285857b04c6cc877	\N	\N	\N	\N	\N	1798198977501	{"commandId":"d45aac18285857b04c6cc877","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}
@cli:operator	7c5fd1ac038be0c3989731d8	\N	\N	\N	\N	\N	1798198977502	{"commandId":"7c5fd1ac038be0c3989731d8","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}
@cli:operator	44b965f8f9ff85e4366a1f95	\N	\N	\N	\N	\N	1798198977504	{"commandId":"44b965f8f9ff85e4366a1f95","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}
@cli:operator	d95a6894e49f957a363b94d2	importedgame	\N	\N	1	{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}	1798198977505	{"commandId":"d95a6894e49f957a363b94d2","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}
@cli:operator	d58012b7b98d90bb0988fdb6	mqpacgboaf34jpdv	\N	\N	0	\N	1798198977506	{"commandId":"d58012b7b98d90bb0988fdb6","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}
@cli:operator	3d23bd08fd9a94f21d744456	mqpacgboaf34jpdv	\N	\N	0	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}	1798198977507	{"commandId":"3d23bd08fd9a94f21d744456","agentId":"@cli:operator","matchId":"mqpacgboaf34jpdv","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:operator	61a3fe2aed338759960887e5	lfymtu6cvvbjvxga	\N	\N	1	\N	1798198977508	{"commandId":"61a3fe2aed338759960887e5","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}
@cli:operator	bed204922834ac875f2b8fd4	l5tjxhvftdnn23ty	\N	\N	0	\N	1798198977510	{"commandId":"bed204922834ac875f2b8fd4","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}
alice	c1	lfymtu6cvvbjvxga	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798198977511	{"commandId": "c1", "agentId": "alice", "matchId": "lfymtu6cvvbjvxga", "turnNumber": null, "action": {"type": "resign"}}
@cli:operator	378085729ea0eee0b92117f6	lfymtu6cvvbjvxga	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798198977513	{"commandId":"378085729ea0eee0b92117f6","agentId":"@cli:operator","matchId":"lfymtu6cvvbjvxga","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}
alice	c2	l5tjxhvftdnn23ty	no_flips	A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.	0	{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}	1798198977519	{"commandId": "c2", "agentId": "alice", "matchId": "l5tjxhvftdnn23ty", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}
@cli:operator	2ec73ea663091150851d0268	\N	\N	\N	\N	\N	1798198977527	{"commandId":"2ec73ea663091150851d0268","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["d3d4"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}
@cli:operator	9f8bfb781dc65bf5fe5fb84f	awe4pgiylk5tkpcg	\N	\N	2	\N	1798198977529	{"commandId":"9f8bfb781dc65bf5fe5fb84f","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"yr6jq25shgk5i34c","game":1,"black":"alice","white":"bob"}}
@cli:operator	94147d995c3c2428bb5c4ff3	4kwlco7lwijbyarc	\N	\N	2	\N	1798198977531	{"commandId":"94147d995c3c2428bb5c4ff3","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"yr6jq25shgk5i34c","game":2,"black":"bob","white":"alice"}}
alice	c3	awe4pgiylk5tkpcg	\N	\N	3	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}	1798198977532	{"commandId": "c3", "agentId": "alice", "matchId": "awe4pgiylk5tkpcg", "turnNumber": null, "action": {"type": "resign"}}
@cli:operator	5215def739723e8116e2f99d	4kwlco7lwijbyarc	\N	\N	2	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}}	1798198977533	{"commandId":"5215def739723e8116e2f99d","agentId":"@cli:operator","matchId":"4kwlco7lwijbyarc","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:operator	9595b7fff895a87deeed0f42	\N	\N	\N	\N	\N	1798198977534	{"commandId":"9595b7fff895a87deeed0f42","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"yr6jq25shgk5i34c","game":1,"matchId":"awe4pgiylk5tkpcg"}}
@cli:operator	59c567d9943b566c62b81694	\N	\N	\N	\N	\N	1798198977539	{"commandId":"59c567d9943b566c62b81694","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"yr6jq25shgk5i34c","game":2,"matchId":"4kwlco7lwijbyarc"}}
@cli:operator	0b8f83baffc4c4bff54dcea9	\N	\N	\N	\N	\N	1798198977541	{"commandId":"0b8f83baffc4c4bff54dcea9","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"yr6jq25shgk5i34c"}}
bob	c4	x3d33gt5okibqtty	\N	\N	0	\N	1798198977543	{"commandId": "c4", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}
@cli:operator	b9696594c3c14739595b6991	nvzm5n2vhhhmw3ug	\N	\N	0	\N	1798198977560	{"commandId":"b9696594c3c14739595b6991","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}
@cli:operator	06cf6fbce69ba84def8f8f23	n7vbz6va4kmnr4sp	\N	\N	0	\N	1798198979258	{"commandId":"06cf6fbce69ba84def8f8f23","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}
@cli:operator	9bccaa9c6f0839cb91d484fb	whxxscyodmerk2pl	\N	\N	0	\N	1798198979270	{"commandId":"9bccaa9c6f0839cb91d484fb","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}
greedy	n7vbz6va4kmnr4sp:0	n7vbz6va4kmnr4sp	\N	\N	1	\N	1798198979276	{"commandId":"n7vbz6va4kmnr4sp:0","agentId":"greedy","matchId":"n7vbz6va4kmnr4sp","turnNumber":0,"action":{"type":"move","row":3,"col":2}}
random	n7vbz6va4kmnr4sp:1	n7vbz6va4kmnr4sp	\N	\N	2	\N	1798198979281	{"commandId":"n7vbz6va4kmnr4sp:1","agentId":"random","matchId":"n7vbz6va4kmnr4sp","turnNumber":1,"action":{"type":"move","row":1,"col":3}}
greedy	n7vbz6va4kmnr4sp:2	n7vbz6va4kmnr4sp	\N	\N	3	\N	1798198979285	{"commandId":"n7vbz6va4kmnr4sp:2","agentId":"greedy","matchId":"n7vbz6va4kmnr4sp","turnNumber":2,"action":{"type":"move","row":0,"col":3}}
random	n7vbz6va4kmnr4sp:3	n7vbz6va4kmnr4sp	\N	\N	4	\N	1798198979288	{"commandId":"n7vbz6va4kmnr4sp:3","agentId":"random","matchId":"n7vbz6va4kmnr4sp","turnNumber":3,"action":{"type":"move","row":3,"col":3}}
greedy	n7vbz6va4kmnr4sp:4	n7vbz6va4kmnr4sp	\N	\N	5	\N	1798198979291	{"commandId":"n7vbz6va4kmnr4sp:4","agentId":"greedy","matchId":"n7vbz6va4kmnr4sp","turnNumber":4,"action":{"type":"move","row":2,"col":3}}
random	n7vbz6va4kmnr4sp:5	n7vbz6va4kmnr4sp	\N	\N	6	\N	1798198979295	{"commandId":"n7vbz6va4kmnr4sp:5","agentId":"random","matchId":"n7vbz6va4kmnr4sp","turnNumber":5,"action":{"type":"move","row":3,"col":1}}
greedy	n7vbz6va4kmnr4sp:6	n7vbz6va4kmnr4sp	\N	\N	7	\N	1798198979301	{"commandId":"n7vbz6va4kmnr4sp:6","agentId":"greedy","matchId":"n7vbz6va4kmnr4sp","turnNumber":6,"action":{"type":"move","row":0,"col":0}}
random	n7vbz6va4kmnr4sp:7	n7vbz6va4kmnr4sp	\N	\N	8	\N	1798198979306	{"commandId":"n7vbz6va4kmnr4sp:7","agentId":"random","matchId":"n7vbz6va4kmnr4sp","turnNumber":7,"action":{"type":"move","row":0,"col":1}}
greedy	n7vbz6va4kmnr4sp:8	n7vbz6va4kmnr4sp	\N	\N	9	\N	1798198979310	{"commandId":"n7vbz6va4kmnr4sp:8","agentId":"greedy","matchId":"n7vbz6va4kmnr4sp","turnNumber":8,"action":{"type":"move","row":3,"col":0}}
random	n7vbz6va4kmnr4sp:9	n7vbz6va4kmnr4sp	\N	\N	10	\N	1798198979315	{"commandId":"n7vbz6va4kmnr4sp:9","agentId":"random","matchId":"n7vbz6va4kmnr4sp","turnNumber":9,"action":{"type":"move","row":1,"col":0}}
greedy	n7vbz6va4kmnr4sp:10	n7vbz6va4kmnr4sp	\N	\N	11	\N	1798198979319	{"commandId":"n7vbz6va4kmnr4sp:10","agentId":"greedy","matchId":"n7vbz6va4kmnr4sp","turnNumber":10,"action":{"type":"move","row":2,"col":0}}
random	n7vbz6va4kmnr4sp:11	n7vbz6va4kmnr4sp	\N	\N	12	{"winner":null,"winnerMark":null,"reason":"completed","pieceCounts":{"B":8,"W":8}}	1798198979323	{"commandId":"n7vbz6va4kmnr4sp:11","agentId":"random","matchId":"n7vbz6va4kmnr4sp","turnNumber":11,"action":{"type":"move","row":0,"col":2}}
@clock	whxxscyodmerk2pl:0:1798198979278	whxxscyodmerk2pl	\N	\N	0	{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}	1798198979417	{"commandId":"whxxscyodmerk2pl:0:1798198979278","agentId":"@clock","matchId":"whxxscyodmerk2pl","turnNumber":0,"action":{"type":"timeOut"}}
alice	first	nvzm5n2vhhhmw3ug	\N	\N	1	\N	1798198980214	{"commandId": "first", "agentId": "alice", "matchId": "nvzm5n2vhhhmw3ug", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}
\.
COPY public.refusals (source, reason, agent_id, number, refused_at, match_id, sample) FROM stdin;
\.
COPY public.seeks (seek_id, agent_id, status) FROM stdin;
x3d33gt5okibqtty	bob	matched
\.
COPY public.tournaments (tournament_id, name, format, entrants, status, created_at) FROM stdin;
yr6jq25shgk5i34c		roundRobin	2	cancelled	1798198977528
\.
COPY public.turns (match_id, partition, agent_id, turn_number, offered_at, allowance_ms, bank_ms) FROM stdin;
x3d33gt5okibqtty	0	bob	0	1798198977676	600000	\N
nvzm5n2vhhhmw3ug	0	alice	0	1798198977676	600000	600000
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
