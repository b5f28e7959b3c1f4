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
    tournament_id text COLLATE pg_catalog."C",
    both_moved boolean DEFAULT true NOT NULL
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
random	house	f	1798584818274
classic	house	f	1798584818274
master	house	f	1798584818274
alice	player	f	1798584819261
bob	player	f	1798584819268
gone	player	t	1798584819269
invited	player	f	1798584819297
greedy	house	f	1798584818274
positional	house	f	1798584818274
\.
COPY public.alembic_version (version_num) FROM stdin;
0008
\.
COPY public.cursors (partition, projected, published) FROM stdin;
0	34	34
1	51	51
\.
COPY public.events (partition, "position", stream_id, version, type, body, log_hash) FROM stdin;
0	1	agent:random	1	AgentRegistered	{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:38.274Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"8031bb3243503691a2fc5cd28fe93a3c"},"prevHash":null}	\\xe686c761c21da947de23c427ec7cf347f158d4daeb6a16eea7e3dcda38ac7d13
0	2	agent:classic	1	AgentRegistered	{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:38.274Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"ad0d88ea5a4c6e1ec58589a716728542"},"prevHash":null}	\\xea5aaaba65434403bc4c7bcf5bd80594b29af529f635056549308f3a17e4b1cf
0	3	agent:master	1	AgentRegistered	{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:38.274Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"a16315587e1ea05f9e7798a14a6a81a7"},"prevHash":null}	\\x0e3a61d640bb8f16ddbfa399384e8c986e55b65625adb8de983aad384a65f190
1	1	agent:greedy	1	AgentRegistered	{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:38.274Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"39614d92628fcfea8952e807204e504a"},"prevHash":null}	\\x4005f1cee10f8ddd0e5f3670977e61ba7c6a3103de1b055a04067389382b3b60
1	2	agent:positional	1	AgentRegistered	{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:38.274Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"29f0cd5b6a2f8bd2af764f7778d11de2"},"prevHash":null}	\\x76ea4faa19b3404f40cc3d703a0e4ab1e5a9d7b8ec4c6fcad2c126ae8dd05158
0	4	log:restores	1	LogRestored	{"streamId":"log:restores","version":1,"type":"LogRestored","schema":1,"at":"2026-12-29T22:53:39.081Z","actor":"@cli:operator","commandId":"f3eec61962bb99bd05391462","data":{"epoch":"e2cb837adb3ac95e","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}},"prevHash":null}	\\x82a984e82d1562698ca2e12e95a50e21dcaff97965fc98b894355498ed3e07f4
0	5	agent:alice	1	AgentRegistered	{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:39.261Z","actor":"@cli:test","commandId":"4c4d8666c37a421a1aada82f","data":{"agentId":"alice","role":"player","salt":"b4f937cb2f6e73bfa9affd82fe1af82f"},"prevHash":null}	\\x10d0ad63eb3fc70cf0d405648af7ffa39e39c9c9c97d459a1daa8d887678abcc
0	6	agent:bob	1	AgentRegistered	{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:39.268Z","actor":"@cli:test","commandId":"956b124c2326970f1822a1bd","data":{"agentId":"bob","role":"player","salt":"c9ee0845c91d4fb669187f47373f3e1f"},"prevHash":null}	\\x0d2794095c59e2dbd4347a53a9e56bf0b2ab2be54ba4698aa0675c376695a8ce
0	7	agent:gone	1	AgentRegistered	{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:39.269Z","actor":"@cli:test","commandId":"beea48f24364775d59eefec5","data":{"agentId":"gone","role":"player","salt":"5b8739fe31e3932c8c26534ab0fd197d"},"prevHash":null}	\\xeed11773ef1bf44b10b6cd06dd51c564b86c0682cdc18e29dd8dfb4f5f0af982
0	8	agent:gone	2	SigningKeySet	{"streamId":"agent:gone","version":2,"type":"SigningKeySet","schema":1,"at":"2026-12-29T22:53:39.271Z","actor":"gone","commandId":"7aee423214f95c6441bfb7cc","data":{"key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"},"prevHash":"c997268b6c845313986d0775d7878b6353806739e3863150046478fdc5f5c710"}	\\x106edb0da2c892be56dc83e765557cfb65887b691e2d7e99e067dda5ae016662
0	9	agent:gone	3	SigningKeyReset	{"streamId":"agent:gone","version":3,"type":"SigningKeyReset","schema":1,"at":"2026-12-29T22:53:39.279Z","actor":"@cli:test","commandId":"c821c5dcfe469e47d8aad680","data":{"reason":"The key was lost"},"prevHash":"764334c55e99ec89fca56d67055a529e66fbd3900114834ab4cecfa4a8b82b90"}	\\x77693f55f5ec4a5a60e5374e2795f73661e0b3a690751f24592aac7f8e04a141
0	10	agent:gone	4	TokenShown	{"streamId":"agent:gone","version":4,"type":"TokenShown","schema":1,"at":"2026-12-29T22:53:39.283Z","actor":"@cli:test","commandId":"e2c650454baa7e6cc306b325","data":{},"prevHash":"cd55c0f64afde13f76b48acc54700e29d3890c606551f2b80803463fd1fb4d12"}	\\xdc474b4170d11259b77fd8b990184b527ebe1cfe24acb8b0e8cd7d57d2437794
0	11	agent:gone	5	InboxOpened	{"streamId":"agent:gone","version":5,"type":"InboxOpened","schema":1,"at":"2026-12-29T22:53:39.286Z","actor":"@cli:test","commandId":"bdbe0315702231eeb3dc435e","data":{"agentId":"gone"},"prevHash":"b6973dc9188a6af1802e74725c20de3301b3055ced796d457363717dccf82ca4"}	\\x86a3190b5a8d62563067ce42c7e197bbcaf5e9808ea40de6a118f6e87c29bb62
0	12	agent:gone	6	KeyRotated	{"streamId":"agent:gone","version":6,"type":"KeyRotated","schema":1,"at":"2026-12-29T22:53:39.290Z","actor":"@cli:test","commandId":"4419ec16a56ef3f33dfaa307","data":{"salt":"d927b1f9ba82fa95a6d8c45bf703f405"},"prevHash":"3a53a39feefe47eed37c19d67194be223cc028bc1ef4aab23a6f5737d37e8bcd"}	\\x5038a864939c38ea80a685f0eb0d70b1dccad50cd4cb75567d4dec6085704add
0	13	agent:gone	7	AgentRevoked	{"streamId":"agent:gone","version":7,"type":"AgentRevoked","schema":1,"at":"2026-12-29T22:53:39.294Z","actor":"@cli:test","commandId":"5420f86e0d3b8342c725fb26","data":{},"prevHash":"6e31d653928b7b6f1aabb5077155a81dc1e7be32d1fa724561f7761e210a0342"}	\\x500f371450c768a3bfe1cd96e4c0b4805ec1e302827b1463810533b394487768
1	3	invitation:1111111111111111111111111111111111111111111111111111111111111111	1	InvitationIssued	{"streamId":"invitation:1111111111111111111111111111111111111111111111111111111111111111","version":1,"type":"InvitationIssued","schema":1,"at":"2026-12-29T22:53:39.296Z","actor":"@cli:test","commandId":"d757ab4023ab8f86e4e3bf12","data":{"uses":2,"expiresAt":"2027-01-05T22:53:39.296Z"},"prevHash":null}	\\x29beb2d1ab6c336f57e056adcb8a69cfece024db4762d4a53fac1d5c2aa75910
0	14	agent:invited	1	AgentRegistered	{"streamId":"agent:invited","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:39.297Z","actor":"@cli:test","commandId":"6da0f6864f1fc869f375a3f4","data":{"agentId":"invited","role":"player","salt":"5462282bf84d7cf32b786e1ef3cabf56"},"prevHash":null}	\\x8b2550cce62946ebd412038c12d6a502d163382db2809caf997fbe28c7882c62
1	4	invitation:1111111111111111111111111111111111111111111111111111111111111111	2	InvitationUsed	{"streamId":"invitation:1111111111111111111111111111111111111111111111111111111111111111","version":2,"type":"InvitationUsed","schema":1,"at":"2026-12-29T22:53:39.297Z","actor":"@cli:test","commandId":"6da0f6864f1fc869f375a3f4","data":{"agentId":"invited"},"prevHash":"b10bf73a314042fd842e6c0d9194f714358b0273a33ceea58c04c4b5e6c17a6d"}	\\x150bf62a9368b526340efddc27c4e02fde1b128d569dcafaa4d33417eeb4391f
0	15	sessions:invited	1	SignedOut	{"streamId":"sessions:invited","version":1,"type":"SignedOut","schema":1,"at":"2026-12-29T22:53:39.298Z","actor":"invited","commandId":"f7bf5a820281578c8daa06fc","data":{"expiresAt":"2026-01-01T00:00:00.000Z"},"prevHash":null}	\\x493dd12390b156dcbcae5b01fd8876f41a89fba49cc36fd2214874a15956fe24
0	16	importedgame	1	MatchCreated	{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:39.299Z","actor":"@cli:test","commandId":"e2b073848cb536377b0d491e","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}	\\x4af7273e7487df07db872b27e31aa90dd154d06fb1be4c05654293d013c380a4
0	17	importedgame	2	TurnSkipped	{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2026-12-29T22:53:39.299Z","actor":"@cli:test","commandId":"e2b073848cb536377b0d491e","data":{"mark":"W"},"prevHash":"294f5fae4297e1ca6f64a9cab3bf304c3026bf86a4d49f5e915b9d6bd90db172"}	\\x50fd19510f186bcda9870a7b9683a05b11e6d3cb3c55398f35f71f75e7944094
0	18	importedgame	3	DiscPlaced	{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:39.299Z","actor":"@cli:test","commandId":"e2b073848cb536377b0d491e","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"b6375278da345488ea1d3ad0ed21f1945bdda1e336421a923f26a6e11541aa11"}	\\x48bfb096019b91742b65f212e32e8e1408540caf49020280cfc3e0e11e718492
0	19	importedgame	4	MatchEnded	{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:39.299Z","actor":"@cli:test","commandId":"e2b073848cb536377b0d491e","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"47ca15f96cd24fb87fbd49b976ba69d81a8626381945b14fa6642a72ce6f97e2"}	\\xb8b8f48809d6f597a7dd4eec88040805f19240d0179de16eb0021f876035f0fe
0	20	xgk3sobr2mv7fmif	1	MatchCreated	{"streamId":"xgk3sobr2mv7fmif","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:39.301Z","actor":"@cli:test","commandId":"047b21613d6bafd6559d3241","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xf10fa7e18b5e3c4a37ce946a517ae28ef4a45d7319a52cac1186f832ad0df20d
0	21	xgk3sobr2mv7fmif	2	MatchEnded	{"streamId":"xgk3sobr2mv7fmif","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:39.302Z","actor":"@cli:test","commandId":"c9ec3ae82fcc21a77d3095be","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"a8691d264968372c3f98d68a27fafe8d630437215a9e23cb76f3959f7f845e8c"}	\\xb86cede29b3becd83de9301165bb8a9f27ccc44795fdb93b106d6ceec95313e3
0	22	wntyz45ywqoqkuj7	1	MatchCreated	{"streamId":"wntyz45ywqoqkuj7","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:39.303Z","actor":"@cli:test","commandId":"97336174615a4b86d95431bf","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x4f9795f6315dcd7d46143446b5bc5fb7e68a977d62c70c34ffada6c3e6d129fc
0	23	wntyz45ywqoqkuj7	2	DiscPlaced	{"streamId":"wntyz45ywqoqkuj7","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:39.303Z","actor":"@cli:test","commandId":"97336174615a4b86d95431bf","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"d905929deae378c37a83b0c9740d3565b1631f4d752e82c824c0505992e74c6a"}	\\x658ab5cf788ba836d187c1fe9cbefaba475005c10f888a3d74f662c85c455b3c
1	5	v6zizjumxpkzcoil	1	MatchCreated	{"streamId":"v6zizjumxpkzcoil","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:39.304Z","actor":"@cli:test","commandId":"bb8924b618a39bf51f61161b","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}	\\x5d073139aa6199ba8dc24c2aab49067ace910230c5b1751d9a1208e2c07bbea7
0	24	wntyz45ywqoqkuj7	3	PlayerResigned	{"streamId":"wntyz45ywqoqkuj7","version":3,"type":"PlayerResigned","schema":1,"at":"2026-12-29T22:53:39.306Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"3a352dabe41debc373cbd74aeaffe93725de1bd4fc817b93cd68d564c758feec"}	\\x174d1a7341c87a4def425938051e6b6be20339bb49a440b850dcbd3fc372504b
0	25	wntyz45ywqoqkuj7	4	MatchEnded	{"streamId":"wntyz45ywqoqkuj7","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:39.306Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"037e029a970d75259441fa317be6fefd6b7277517c47a61ef6cd39bbd94468f1"}	\\x3fb7f4010d93f613018a8f2dce42eb1f634a54089a40881ecc758bd5dc33c053
0	26	wntyz45ywqoqkuj7	5	MatchAnnulled	{"streamId":"wntyz45ywqoqkuj7","version":5,"type":"MatchAnnulled","schema":1,"at":"2026-12-29T22:53:39.309Z","actor":"@cli:test","commandId":"e1108ccbf1cec8dbc5d251f3","data":{"reason":"A false start"},"prevHash":"05d82ebc787fea5aacc5c649460024bf275f25fd59637e954a9a8c81d1b3aa3a"}	\\xc88cce46c50b359c327ac2b6b7a4f98e25bbadf5963815a51158a1ed35a1ee44
1	6	v6zizjumxpkzcoil	2	MoveRejected	{"streamId":"v6zizjumxpkzcoil","version":2,"type":"MoveRejected","schema":1,"at":"2026-12-29T22:53:39.315Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"e33567283aa15f7d1c6867f17938ab768c3ca6ed0c63cd17ea3ce2ccd79df4f6"}	\\xf2dbf7379c8e0a308103460f524e3ed7c7fa8621c1f1238725458d4c0e7ddbc1
1	7	v6zizjumxpkzcoil	3	MatchEnded	{"streamId":"v6zizjumxpkzcoil","version":3,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:39.315Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"6c0b9dc1bd2f0b3374c5a630a3a8539a79f622d8e7045be18d43949ef0d503ae"}	\\xc5a109a51bc11f13ce2b0e5894752f42008c0759461c827978faf711f22cfb51
0	27	lostinarestore	1	MatchLost	{"streamId":"lostinarestore","version":1,"type":"MatchLost","schema":1,"at":"2026-12-29T22:53:39.316Z","actor":"@cli:test","commandId":"e5003e7d32a6eda71dfd5344","data":{"result":null},"prevHash":null}	\\x1b933ee7e43209346b5960709c84930b02a91346430de66c7e79bf860c850fcb
1	8	tournament:es3fo5l5fk7lp7du	1	TournamentCreated	{"streamId":"tournament:es3fo5l5fk7lp7du","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-29T22:53:39.317Z","actor":"@cli:test","commandId":"c30566ffaa6e797a43827d70","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null},"prevHash":null}	\\x35af4cd444513c2ee70319a4baff9463540622dd337e0aacf7c7a285d3cd33bd
1	9	tournament:es3fo5l5fk7lp7du	2	ProgramsSet	{"streamId":"tournament:es3fo5l5fk7lp7du","version":2,"type":"ProgramsSet","schema":1,"at":"2026-12-29T22:53:39.318Z","actor":"@cli:test","commandId":"20697a71dfcaae2dfd44d498","data":{"digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"b75e3c9aee14e05124e706c66b882a452a21e942035e115eff0cc9faf2c35034"}	\\x7eb9ca91a50d84457119ac5f2bc7c73700c63b39c732c25422b13bf03d1a2f77
1	10	tournament:es3fo5l5fk7lp7du	3	GameStarted	{"streamId":"tournament:es3fo5l5fk7lp7du","version":3,"type":"GameStarted","schema":1,"at":"2026-12-29T22:53:39.320Z","actor":"@cli:test","commandId":"2b9d811bd42b79c30d033c9d","data":{"game":1,"black":"alice","white":"bob","matchId":"w5bisbtqftdafoa6"},"prevHash":"2d731153cc498941fbceaa60f21a29704d4998dc67ccf953e5bcc3a3d674114b"}	\\xf2d838a397b2d4255619ab4be6bab5d033d3498f5f861da7a1ec0d9af7074022
1	11	w5bisbtqftdafoa6	1	MatchCreated	{"streamId":"w5bisbtqftdafoa6","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:39.320Z","actor":"@cli:test","commandId":"2b9d811bd42b79c30d033c9d","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"es3fo5l5fk7lp7du","game":"1","blackDigest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"maxIllegalMoves":null},"prevHash":null}	\\x6de479927e2898b75108755824f8e624393c16635bc2ea5fb01f8099a969581f
1	12	w5bisbtqftdafoa6	2	DiscPlaced	{"streamId":"w5bisbtqftdafoa6","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:39.320Z","actor":"@cli:test","commandId":"2b9d811bd42b79c30d033c9d","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"6d3ba0253e858b12f619386edee205a6dda760850729b7990e62229f04158a29"}	\\x060a49e0b7594263f97017644745b0ee1a5a17cfd299142c621a7d3457831554
1	13	w5bisbtqftdafoa6	3	DiscPlaced	{"streamId":"w5bisbtqftdafoa6","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:39.320Z","actor":"@cli:test","commandId":"2b9d811bd42b79c30d033c9d","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"73a2ef9fb36d6cfbc4fb3854e57230f008288265a62ecb08b998f44ac59af5a8"}	\\x2a0d56491ffac30d19872bcf8cbb57f0c44cac941aa41a70d5215aaeee8eef21
1	14	w5bisbtqftdafoa6	4	PlayerResigned	{"streamId":"w5bisbtqftdafoa6","version":4,"type":"PlayerResigned","schema":1,"at":"2026-12-29T22:53:39.321Z","actor":"alice","commandId":"c3","data":{"mark":"B"},"prevHash":"4a9174efbde560e2e25e09d5d570b4d616b82ad7f08ec09ca5ab89e46c26adc4"}	\\xcac50e7cb51f30d0cdf8aeaaf424c167b51a68a56decec4200452815533933ba
1	15	w5bisbtqftdafoa6	5	MatchEnded	{"streamId":"w5bisbtqftdafoa6","version":5,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:39.321Z","actor":"alice","commandId":"c3","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"662d44e740b0f9e42e54839ce7e2d036d0a15bb85d82690b0c6ecae923fa5225"}	\\x4c64f46e30fcc0f0185fe6f2fd5248276d0345bb0dfa1d2c5340964ceab40589
1	16	tournament:es3fo5l5fk7lp7du	4	GameEnded	{"streamId":"tournament:es3fo5l5fk7lp7du","version":4,"type":"GameEnded","schema":1,"at":"2026-12-29T22:53:39.324Z","actor":"@cli:test","commandId":"edd9e94d7ffcc29ec6e41c5b","data":{"game":1,"black":"alice","white":"bob","matchId":"w5bisbtqftdafoa6","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"],"digests":{"B":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"4ba5f6b09b8374f1299d398a5ccde3037db77ad9e07f39e55a09fd70cf063c33"}	\\x24b6e995b6eb85115de4bc52780e922dbda03bc05f3071b292c8a1fdde6ee8d2
1	17	tournament:es3fo5l5fk7lp7du	5	EntrantReset	{"streamId":"tournament:es3fo5l5fk7lp7du","version":5,"type":"EntrantReset","schema":1,"at":"2026-12-29T22:53:39.325Z","actor":"@cli:test","commandId":"5c8428a507d84b967837d600","data":{"agentId":"alice"},"prevHash":"18e3678caef64c4a550ab05b6aa2c2f4f3eaeff2b7afa7a9f368bd8510a3c5c2"}	\\x79e730a15b08c613d021d26b368249638b006f1c92a5e49ab49add1a50671079
1	18	tournament:es3fo5l5fk7lp7du	6	TournamentEnded	{"streamId":"tournament:es3fo5l5fk7lp7du","version":6,"type":"TournamentEnded","schema":1,"at":"2026-12-29T22:53:39.326Z","actor":"@cli:test","commandId":"15d5e610a613735155812e84","data":{"reason":"cancelled","verdict":null},"prevHash":"47bd9cb50dcc3c8fc0758645856ae402cec1cde9cec336e591812ee8f1991cdb"}	\\xbfec67ff57a3d78cd442053ae882eb9b91fb8cb35b9397535b106a694d4bf366
1	19	tournament:7iw7xf6oeicgaoki	1	TournamentCreated	{"streamId":"tournament:7iw7xf6oeicgaoki","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-29T22:53:39.327Z","actor":"@cli:test","commandId":"8489eab031cb7992fb3c4287","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}	\\x0e3769736698b10c8eaa46c7beeaf4282be99b9ed560536f0a21c8fecaf51f52
1	20	tournament:7iw7xf6oeicgaoki	2	EntrantDisqualified	{"streamId":"tournament:7iw7xf6oeicgaoki","version":2,"type":"EntrantDisqualified","schema":1,"at":"2026-12-29T22:53:39.328Z","actor":"@cli:test","commandId":"7e2f0e2d04958a35e4f3aa15","data":{"agentId":"alice","reason":"Not her own work"},"prevHash":"2026ba12af31b3832961e2ab0a3926a3efc5d8020a5cece75d2d5c9a9739c13f"}	\\xc7457e43cd8025ac0b5634e7523d0e5f74d3f358a7eab243ad7d9dd694f3f0e2
1	21	tournament:7iw7xf6oeicgaoki	3	TournamentEnded	{"streamId":"tournament:7iw7xf6oeicgaoki","version":3,"type":"TournamentEnded","schema":1,"at":"2026-12-29T22:53:39.329Z","actor":"@cli:test","commandId":"a454a5d6a921bbfaa1700544","data":{"reason":"cancelled","verdict":null},"prevHash":"9558a3496729e2c05efc7c24b2f346dea87b57ccb7e47e50f20196c16b9a6b92"}	\\x2c31ea364c5f58057f4f475ddf7c6e33704dcf49ddae1315e74b51f4e7312352
1	22	tournament:7iw7xf6oeicgaoki	4	TournamentFinalized	{"streamId":"tournament:7iw7xf6oeicgaoki","version":4,"type":"TournamentFinalized","schema":1,"at":"2026-12-29T22:53:39.330Z","actor":"@cli:test","commandId":"3f6b039c16d7fa61254a7c84","data":{"reason":"No appeal came"},"prevHash":"47887912dbe87092f83d3bcd67f6b03651b420171400c44aa5b99a4007f77382"}	\\xafb2770c43c523250a48adfc810b6400f46e192aea21cddf7461788df732ba3f
1	23	tournament:sdhm7lube3jzz5v6	1	TournamentCreated	{"streamId":"tournament:sdhm7lube3jzz5v6","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-29T22:53:39.331Z","actor":"@cli:test","commandId":"d44fb1a687771a61da1ede78","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}	\\x71ab690c5f7f9175d8272b86c2c0a1d306687be19ee37751d294d2a08161dd0e
1	24	tournament:sdhm7lube3jzz5v6	2	GameStarted	{"streamId":"tournament:sdhm7lube3jzz5v6","version":2,"type":"GameStarted","schema":1,"at":"2026-12-29T22:53:39.332Z","actor":"@cli:test","commandId":"9582475bb8b56e32d68b3043","data":{"game":1,"black":"alice","white":"bob","matchId":"ooh3dn23clembq5h"},"prevHash":"63a2c7db35ac9f1c1080b905932da51bff775b6e9ccbec7b82303d34547f0dbb"}	\\x903df5f5adcfe773739671c0877d9e018984f5e07542206616f8d762a98de6d6
1	25	ooh3dn23clembq5h	1	MatchCreated	{"streamId":"ooh3dn23clembq5h","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:39.332Z","actor":"@cli:test","commandId":"9582475bb8b56e32d68b3043","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"sdhm7lube3jzz5v6","game":"1"}},"maxIllegalMoves":null},"prevHash":null}	\\x90e95069404d1b077ccf53d25da020dac6879ad8e7f97af30fa2d11c5798adff
1	26	ooh3dn23clembq5h	2	DiscPlaced	{"streamId":"ooh3dn23clembq5h","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:39.332Z","actor":"@cli:test","commandId":"9582475bb8b56e32d68b3043","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"c1b02dfcd977e7f687108cc3498200f755a07b5dbf13a50ef05302a6eff19aca"}	\\xfd71e6586da28d7f4178cb7bba3010cfb2064d633f5a72abb483c6d6eea08288
1	27	ooh3dn23clembq5h	3	DiscPlaced	{"streamId":"ooh3dn23clembq5h","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:39.332Z","actor":"@cli:test","commandId":"9582475bb8b56e32d68b3043","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"f1792f781af88e7e26d78a011f54a8b6c055c59c70adc2de607b09d7bd03986a"}	\\xb07a476a5f4bb48be7162a8f62b4e869c72016348661e18c32035bed7727d128
0	28	ygtljogo4vwdooqf	1	MatchCreated	{"streamId":"ygtljogo4vwdooqf","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:39.333Z","actor":"@cli:test","commandId":"202530c0e6ea4639550e0a08","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"alice"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"sdhm7lube3jzz5v6","game":"2"}},"maxIllegalMoves":null},"prevHash":null}	\\x284664b20df1b9a2dc4c84052638a38400ceff59beecd5d71905eee1b5161e89
0	29	ygtljogo4vwdooqf	2	DiscPlaced	{"streamId":"ygtljogo4vwdooqf","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:39.333Z","actor":"@cli:test","commandId":"202530c0e6ea4639550e0a08","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"5f40e5401bd1939f1ffbf33e738c65348409cf1bdd7fc088a68cf7e22dc5ac92"}	\\x8f21b14eab0127627fbc09d50190be668b62e14601093ad58c998972eb00dc87
0	30	ygtljogo4vwdooqf	3	DiscPlaced	{"streamId":"ygtljogo4vwdooqf","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:39.333Z","actor":"@cli:test","commandId":"202530c0e6ea4639550e0a08","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"19b9574326007eaa3f3b46b3d814547a5e185927e71744e65824b7d021465d6a"}	\\xe6aa10c48914373a98712481a7d2918e560047250f566cd306b9dc8541f0c546
1	28	tournament:sdhm7lube3jzz5v6	3	GameStarted	{"streamId":"tournament:sdhm7lube3jzz5v6","version":3,"type":"GameStarted","schema":1,"at":"2026-12-29T22:53:39.333Z","actor":"@cli:test","commandId":"202530c0e6ea4639550e0a08","data":{"game":2,"black":"bob","white":"alice","matchId":"ygtljogo4vwdooqf"},"prevHash":"b10af27063693e83295d35399b48b23549e7e62846d39585ca79a7dc03daf8a2"}	\\xcd3f6b975f04606aa0c2214a97ecec1c8271e9fd5d59696657d45914bf20c20d
1	29	ooh3dn23clembq5h	4	PlayerResigned	{"streamId":"ooh3dn23clembq5h","version":4,"type":"PlayerResigned","schema":1,"at":"2026-12-29T22:53:39.334Z","actor":"alice","commandId":"c4","data":{"mark":"B"},"prevHash":"f2f3f10341129ae33942ad45143fbe540ca83f4bf78a1993dd492524cbc31d1e"}	\\xf46c8f23c3b1fa0ae1ace0553d3bcfecb67a4d878cb8f86f37116f23d7ab486d
1	30	ooh3dn23clembq5h	5	MatchEnded	{"streamId":"ooh3dn23clembq5h","version":5,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:39.334Z","actor":"alice","commandId":"c4","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"ecb8d1f036dfdd08cb449586ab9c270fe775d088262a9c3ce43b291226faf1b1"}	\\xc6730fd4cef2521ebbc2436cb8f647bb4ea1a3dd45a678079a40ce577bec410d
0	31	ygtljogo4vwdooqf	4	MatchEnded	{"streamId":"ygtljogo4vwdooqf","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:39.335Z","actor":"@cli:test","commandId":"dc9c709a984defd18ded40c6","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}},"prevHash":"a1d31b28da10d446e9ab13705ab1d8d439db992a46d01ffb90b0a4d726efb225"}	\\x5b8078900d7346545379a34592d5554bd3e9b38ed184b015dc2b0273a0e823eb
1	31	tournament:sdhm7lube3jzz5v6	4	GameEnded	{"streamId":"tournament:sdhm7lube3jzz5v6","version":4,"type":"GameEnded","schema":1,"at":"2026-12-29T22:53:39.338Z","actor":"@cli:test","commandId":"aba068c9a4bae9e137702a51","data":{"game":1,"black":"alice","white":"bob","matchId":"ooh3dn23clembq5h","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"]},"prevHash":"a413e3272f890b95fbdfdbc999cc766c184fa2c3f438d8da1b430c761f3ea9d1"}	\\x3c21932b61ca7afdba15b4dc178a23c22bd283c575b50d48162fe2b683721693
1	32	tournament:sdhm7lube3jzz5v6	5	GameVoided	{"streamId":"tournament:sdhm7lube3jzz5v6","version":5,"type":"GameVoided","schema":1,"at":"2026-12-29T22:53:39.342Z","actor":"@cli:test","commandId":"c36aece631b9409714fccde9","data":{"game":2,"matchId":"ygtljogo4vwdooqf"},"prevHash":"23fba862b309ce2addd3cae650ef24a10bf47dd6de7836903bd5018a7c93a4dc"}	\\x0fd61bc1aa2c56348fbb3d7aa8ed5985612e45de2032243a5868155fd8b6c47a
1	33	tournament:sdhm7lube3jzz5v6	6	TournamentEnded	{"streamId":"tournament:sdhm7lube3jzz5v6","version":6,"type":"TournamentEnded","schema":1,"at":"2026-12-29T22:53:39.343Z","actor":"@cli:test","commandId":"714a68e7611c9f32fbd3e475","data":{"reason":"cancelled","verdict":null},"prevHash":"97418f33ef119e1d7122d493f58d5f847bb360f17cbcdc0cd9f92b9a87d9aaa0"}	\\x40cc3d5b783530578cd367fbd84d0dc0acb51fff468c4a0fb28ec554f4a3b393
1	34	seek:exhozxf4dsrtfg72	1	SeekPosted	{"streamId":"seek:exhozxf4dsrtfg72","version":1,"type":"SeekPosted","schema":1,"at":"2026-12-29T22:53:39.352Z","actor":"bob","commandId":"c5","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2026-12-29T23:03:39.352Z"},"prevHash":null}	\\x29fce96400f8e3071b20cdda54fa50806360cd45d03487e2522100360574a9cc
1	35	seek:exhozxf4dsrtfg72	2	SeekClosed	{"streamId":"seek:exhozxf4dsrtfg72","version":2,"type":"SeekClosed","schema":1,"at":"2026-12-29T22:53:39.352Z","actor":"bob","commandId":"c5","data":{"status":"matched","matchId":"exhozxf4dsrtfg72"},"prevHash":"b383d1a9b4e007807746dd6a3bb4dcb5aa264e12044397a74c431bd008c7c985"}	\\xbcc62ad68687313d4f77944241a9297003f32207217305019e08c9d0fc57b63f
1	36	exhozxf4dsrtfg72	1	MatchCreated	{"streamId":"exhozxf4dsrtfg72","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:39.352Z","actor":"bob","commandId":"c5","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}	\\x66a7e376dfceda13fc761df02ede74d268ed70a5ebd4a530a1784122b890521d
0	32	6mrycvqd37zhp3sx	1	MatchCreated	{"streamId":"6mrycvqd37zhp3sx","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:39.357Z","actor":"@cli:test","commandId":"88854947c1c10b73a7875899","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x5aedc5f626aa97ba3181652a7993e1985c3a7b8bfc8533c5b76fa94a07d2523e
1	37	iw2azrbnxmfmvpns	1	MatchCreated	{"streamId":"iw2azrbnxmfmvpns","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:41.470Z","actor":"@cli:test","commandId":"cb1734d1a90328554ccb8070","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x36f63db6c392881b32b038bb68aa56a1442328f60568e8c1b50d1812046fc8fb
0	33	vnzejzkbf74t5iyb	1	MatchCreated	{"streamId":"vnzejzkbf74t5iyb","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:41.474Z","actor":"@cli:test","commandId":"4e68bf927e881485d3f4d77c","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xe7325a1d01c05a75947cdbaf000d62250e4dc47a4bd98d19314972b7670d8882
1	38	iw2azrbnxmfmvpns	2	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.482Z","actor":"greedy","commandId":"iw2azrbnxmfmvpns:0","data":{"mark":"B","row":1,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"d72939e23d65132795d6f33724f368e004bf996a390b874a8e9016d936bc46e8"}	\\xf9b7f6dab440faa3a3b62bf222bd2c56607fc061700d8d900784f53d0fcfec01
1	39	iw2azrbnxmfmvpns	3	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.494Z","actor":"random","commandId":"iw2azrbnxmfmvpns:1","data":{"mark":"W","row":0,"col":2,"flipped":[[1,2]],"chargedMs":0},"prevHash":"8adec7871bfcc0062ebd056561ba16655b1f971725c4796879db989695c9908d"}	\\x0a31f7311a08cd9052a8dcc99c885e807cf51eca6174a2adfac9d375f36aadca
1	40	iw2azrbnxmfmvpns	4	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":4,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.495Z","actor":"greedy","commandId":"iw2azrbnxmfmvpns:2","data":{"mark":"B","row":0,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"4f7df78b0c21abbb67f6d7d5a503b2112e93562419c51e3d549814f5ddca5169"}	\\xb459f3cc721e372eb02e9c7eed691eb964a6b2a20396eeda01d043653533efa3
1	41	iw2azrbnxmfmvpns	5	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":5,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.497Z","actor":"random","commandId":"iw2azrbnxmfmvpns:3","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"ae393bb740cab12c2951d56499f77281b9c4297fbd03f18e9e29b1dd374b3b53"}	\\x9b728dac5a4af5389b605010935a3420db89d1ca1afe094482a544ac94750cbe
1	42	iw2azrbnxmfmvpns	6	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":6,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.499Z","actor":"greedy","commandId":"iw2azrbnxmfmvpns:4","data":{"mark":"B","row":0,"col":1,"flipped":[[0,2],[1,1]],"chargedMs":0},"prevHash":"f4b126610a72cf4e6723f324c745b4b320cb3f2a38b6eece8069eeec465164c5"}	\\x24216b65233ccc9d9aca6aa10c15565e15bc34bc65aea90e8f60f086d5f809b5
1	43	iw2azrbnxmfmvpns	7	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":7,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.500Z","actor":"random","commandId":"iw2azrbnxmfmvpns:5","data":{"mark":"W","row":2,"col":0,"flipped":[[1,0],[2,1]],"chargedMs":0},"prevHash":"f39f275563494308213ff88e37267453c4d752d372321d849460149af9aa5b4e"}	\\x4e9916e9b475d4c3795a3fe7991bb7a191164a77bf430bf15357eb79fb8f3461
1	44	iw2azrbnxmfmvpns	8	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":8,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.502Z","actor":"greedy","commandId":"iw2azrbnxmfmvpns:6","data":{"mark":"B","row":3,"col":1,"flipped":[[2,1]],"chargedMs":0},"prevHash":"23be73c86423859b2e460dbe11aa4ac6c6a8d8e143634ba5a7bbf44a39df3bec"}	\\xeb55fea869095fac914f9f382c91e104480865e58b6ee50bfb4757ee6498b6d7
1	45	iw2azrbnxmfmvpns	9	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":9,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.503Z","actor":"random","commandId":"iw2azrbnxmfmvpns:7","data":{"mark":"W","row":3,"col":2,"flipped":[[2,1]],"chargedMs":0},"prevHash":"3ef8c60ca8ec7481031ad95af2963310f81c39a6c64277cb353beef5591bf7ad"}	\\xcc9b293c2158443ee8a18cf364a30f573dd2658e86f75b9709d51c4805932477
1	46	iw2azrbnxmfmvpns	10	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":10,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.505Z","actor":"greedy","commandId":"iw2azrbnxmfmvpns:8","data":{"mark":"B","row":3,"col":3,"flipped":[[2,2],[3,2]],"chargedMs":0},"prevHash":"4836ac58c17122cc9c6790b7e85f0a94bf4ab4033fe5fcc86eb0972de4b0caa6"}	\\x2d8062befa5992a8e04b79b47d0b7a3cecfd9710d229719982ec23e223c61938
1	47	iw2azrbnxmfmvpns	11	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":11,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.506Z","actor":"random","commandId":"iw2azrbnxmfmvpns:9","data":{"mark":"W","row":2,"col":3,"flipped":[[2,2]],"chargedMs":0},"prevHash":"317baffcc5f1fe01ebd72ed9ba9b15bb1f97e969fe9a9c8d8acc8c690e9a96af"}	\\xbaa239d1432c11c9d3e80c2cc6b889eb4ed7be0d4a34be389ae9d819ca3ef702
1	48	iw2azrbnxmfmvpns	12	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":12,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.508Z","actor":"greedy","commandId":"iw2azrbnxmfmvpns:10","data":{"mark":"B","row":1,"col":3,"flipped":[[2,2],[2,3]],"chargedMs":0},"prevHash":"e957642ed1dd0bbf42f6ff84a7b95eadb355725cec0437be30ad4a64b5015730"}	\\xa0aa9cbc869ebc0d0d4826a08ecdacc25c77f6f865d205d1af5d2fee1be72e13
1	49	iw2azrbnxmfmvpns	13	TurnSkipped	{"streamId":"iw2azrbnxmfmvpns","version":13,"type":"TurnSkipped","schema":1,"at":"2026-12-29T22:53:41.508Z","actor":"greedy","commandId":"iw2azrbnxmfmvpns:10","data":{"mark":"W"},"prevHash":"29ab528ee00788b55be6075e4c8f4b843433c851999f8abaeb53eb9336fe2fea"}	\\xda2e2cfc9c4dbecf38ae12f35f7ade569fa6cda5a70a52aa8085ffd8139f2167
1	50	iw2azrbnxmfmvpns	14	DiscPlaced	{"streamId":"iw2azrbnxmfmvpns","version":14,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:41.509Z","actor":"greedy","commandId":"iw2azrbnxmfmvpns:11","data":{"mark":"B","row":3,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"885ef3c51951cae31f0a0b7e24a1982d47ad903a083a61ec8e984b0c1257bc96"}	\\xf8225cf669592065acaf0a009635dc32a3528f3068a02a8c7c62063253d177e0
1	51	iw2azrbnxmfmvpns	15	MatchEnded	{"streamId":"iw2azrbnxmfmvpns","version":15,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:41.509Z","actor":"greedy","commandId":"iw2azrbnxmfmvpns:11","data":{"winner":"greedy","winnerMark":"B","reason":"completed","pieceCounts":{"B":13,"W":3}},"prevHash":"26ff74e798039376ba630006f2cf55e6291b1016c4d8d3be7422e95781f960db"}	\\xf9ca40cd8ab49ec90ac6bb8c9a459b2996c05f9a46b6371c0a53dd1f95aaac0d
0	34	vnzejzkbf74t5iyb	2	MatchEnded	{"streamId":"vnzejzkbf74t5iyb","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:42.469Z","actor":"@clock","commandId":"vnzejzkbf74t5iyb:0","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2026-12-29T22:53:41.478Z","deadline":"2026-12-29T22:53:41.479Z","creditedMs":0},"prevHash":"0aadb02806e9955389cfebe4806f5ae79210d4e2a2520676b54ef22ba8415bb4"}	\\xd3de5ec378c1044e3119cfc2fd32a89f276ac32714e9c12f5f5019ac63c4ed4d
0	35	6mrycvqd37zhp3sx	2	DiscPlaced	{"streamId":"6mrycvqd37zhp3sx","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:42.987Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":3436},"prevHash":"1d9119fb535324734fc3cf56a1028b5a92b3f9d8e965d33139dcf2037d4f88e3"}	\\xe6fcc711505cfd189b97989ccb7887e5c4133fdab80c36356cc0e675e06c52d2
\.
COPY public.heads (partition, "position", log_hash) FROM stdin;
1	51	\\xf9ca40cd8ab49ec90ac6bb8c9a459b2996c05f9a46b6371c0a53dd1f95aaac0d
0	35	\\xe6fcc711505cfd189b97989ccb7887e5c4133fdab80c36356cc0e675e06c52d2
\.
COPY public.heartbeats (service, partition, beat_at) FROM stdin;
projector	0	1798584822080
projector	1	1798584822080
bot	0	1798584822404
bot	1	1798584822404
command	0	1798584822448
command	1	1798584822448
\.
COPY public.instances (service, instance_id, seen_at, address) FROM stdin;
\.
COPY public.matches (match_id, partition, black, white, size, origin, created_at, version, turn_number, black_discs, white_discs, winner_mark, reason, ended_at, annulled, board, date, event, folded_names, tournament_id, both_moved) FROM stdin;
importedgame	0	imported:Zoë	imported:=Ben	4	import	1798584819299	4	1	3	0	B	completed	1798584819299	f	BBB./..../..../....	\N	\N	zoe =ben	\N	f
xgk3sobr2mv7fmif	0	alice	bob	8	operator	1798584819301	2	0	2	2	\N	aborted	1798584819302	f	......../......../......../...WB.../...BW.../......../......../........	\N	\N	\N	\N	f
wntyz45ywqoqkuj7	0	alice	bob	8	operator	1798584819303	5	2	4	1	W	resignation	1798584819306	t	......../......../......../...WB.../...BBB../......../......../........	\N	\N	\N	\N	f
ygtljogo4vwdooqf	0	bob	alice	4	tournament	1798584819333	4	2	3	3	\N	aborted	1798584819335	f	WB../.WB./.BW./....	\N	\N	\N	sdhm7lube3jzz5v6	f
6mrycvqd37zhp3sx	0	alice	greedy	4	operator	1798584819357	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	\N	\N	\N	\N	f
v6zizjumxpkzcoil	1	alice	bob	8	operator	1798584819304	3	0	2	2	W	forfeit	1798584819315	f	......../......../......../...WB.../...BW.../......../......../........	\N	\N	\N	\N	f
w5bisbtqftdafoa6	1	alice	bob	4	tournament	1798584819320	5	3	3	3	W	resignation	1798584819321	f	WB../.WB./.BW./....	\N	\N	\N	es3fo5l5fk7lp7du	f
ooh3dn23clembq5h	1	alice	bob	4	tournament	1798584819332	5	3	3	3	W	resignation	1798584819334	f	WB../.WB./.BW./....	\N	\N	\N	sdhm7lube3jzz5v6	f
exhozxf4dsrtfg72	1	bob	random	4	seek	1798584819352	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	\N	\N	\N	\N	f
iw2azrbnxmfmvpns	1	greedy	random	4	operator	1798584821470	15	12	13	3	B	completed	1798584821509	f	WBBB/WBBB/WBBB/BBBB	\N	\N	\N	\N	t
vnzejzkbf74t5iyb	0	alice	bob	8	operator	1798584821474	2	0	2	2	W	timeout	1798584822469	f	......../......../......../...WB.../...BW.../......../......../........	\N	\N	\N	\N	f
\.
COPY public.meta (name, value) FROM stdin;
log_id	f958ad93e2e5b35dac0b3cdd9938521d
partitions	2
fingerprint	521859af0fd06d5bea1e1aa03988cb3d3afed2e9c1c45aecd1ff791917fed931
epoch	e2cb837adb3ac95e
checkpoint_public_key	34307808778faba1133cc54cc7f88f30fb35aa5f43b980a68c86b843540834d1
\.
COPY public.note_usage (agent_id, size) FROM stdin;
alice	18
\.
COPY public.notes (match_id, agent_id, turn_number, note_id, place, noted_at, public, numbers, fault_kind, fatal, size, dropped, fault_details, text) FROM stdin;
v6zizjumxpkzcoil	alice	0	note:2548525160f63cdf8b52f2f3	0	1798584821460	f	{"eval":1.5}	\N	f	18	\N	\N	A corner, if I can
\.
COPY public.outages (ended_at, began_at, service) FROM stdin;
1798584821403	1798584818244	bot
\.
COPY public.receipts (agent_id, command_id, match_id, code, message, turn_number, result, entered_at, sent) FROM stdin;
@setup	register:classic	\N	\N	\N	\N	\N	1798584818249	{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}
@setup	register:greedy	\N	\N	\N	\N	\N	1798584818249	{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}
@setup	register:master	\N	\N	\N	\N	\N	1798584818249	{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}
@setup	register:positional	\N	\N	\N	\N	\N	1798584818249	{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}
@setup	register:random	\N	\N	\N	\N	\N	1798584818249	{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}
@cli:operator	f3eec61962bb99bd05391462	\N	\N	\N	\N	\N	1798584819081	{"commandId":"f3eec61962bb99bd05391462","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"recordRestore","restored":{"epoch":"e2cb837adb3ac95e","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}}}}
@cli:test	4c4d8666c37a421a1aada82f	\N	\N	\N	\N	\N	1798584819243	{"commandId":"4c4d8666c37a421a1aada82f","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}
@cli:test	956b124c2326970f1822a1bd	\N	\N	\N	\N	\N	1798584819267	{"commandId":"956b124c2326970f1822a1bd","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}
@cli:test	beea48f24364775d59eefec5	\N	\N	\N	\N	\N	1798584819269	{"commandId":"beea48f24364775d59eefec5","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}
gone	7aee423214f95c6441bfb7cc	\N	\N	\N	\N	\N	1798584819270	{"commandId":"7aee423214f95c6441bfb7cc","agentId":"gone","matchId":null,"turnNumber":null,"action":{"type":"setSigningKey","agentId":"gone","key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"}}
@cli:test	c821c5dcfe469e47d8aad680	\N	\N	\N	\N	\N	1798584819274	{"commandId":"c821c5dcfe469e47d8aad680","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"resetSigningKey","agentId":"gone","reason":"The key was lost"}}
@cli:test	e2c650454baa7e6cc306b325	\N	\N	\N	\N	\N	1798584819283	{"commandId":"e2c650454baa7e6cc306b325","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"showToken","agentId":"gone"}}
@cli:test	bdbe0315702231eeb3dc435e	\N	\N	\N	\N	\N	1798584819286	{"commandId":"bdbe0315702231eeb3dc435e","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"openInbox","agentId":"gone"}}
@cli:test	4419ec16a56ef3f33dfaa307	\N	\N	\N	\N	\N	1798584819290	{"commandId":"4419ec16a56ef3f33dfaa307","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}
@cli:test	5420f86e0d3b8342c725fb26	\N	\N	\N	\N	\N	1798584819294	{"commandId":"5420f86e0d3b8342c725fb26","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}
@cli:test	d757ab4023ab8f86e4e3bf12	\N	\N	\N	\N	\N	1798584819295	{"commandId":"d757ab4023ab8f86e4e3bf12","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"issueInvitation","invitationId":"1111111111111111111111111111111111111111111111111111111111111111","uses":2,"days":7}}
@cli:test	6da0f6864f1fc869f375a3f4	\N	\N	\N	\N	\N	1798584819296	{"commandId":"6da0f6864f1fc869f375a3f4","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"useInvitation","invitationId":"1111111111111111111111111111111111111111111111111111111111111111","agentId":"invited"}}
invited	f7bf5a820281578c8daa06fc	\N	\N	\N	\N	\N	1798584819298	{"commandId":"f7bf5a820281578c8daa06fc","agentId":"invited","matchId":null,"turnNumber":null,"action":{"type":"signOut","expiresAt":"2026-01-01T00:00:00.000Z"}}
@cli:test	e2b073848cb536377b0d491e	importedgame	\N	\N	1	{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}	1798584819299	{"commandId":"e2b073848cb536377b0d491e","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}
@cli:test	047b21613d6bafd6559d3241	xgk3sobr2mv7fmif	\N	\N	0	\N	1798584819301	{"commandId":"047b21613d6bafd6559d3241","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}
@cli:test	c9ec3ae82fcc21a77d3095be	xgk3sobr2mv7fmif	\N	\N	0	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}	1798584819302	{"commandId":"c9ec3ae82fcc21a77d3095be","agentId":"@cli:test","matchId":"xgk3sobr2mv7fmif","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:test	97336174615a4b86d95431bf	wntyz45ywqoqkuj7	\N	\N	1	\N	1798584819303	{"commandId":"97336174615a4b86d95431bf","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}
@cli:test	bb8924b618a39bf51f61161b	v6zizjumxpkzcoil	\N	\N	0	\N	1798584819304	{"commandId":"bb8924b618a39bf51f61161b","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}
alice	c1	wntyz45ywqoqkuj7	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798584819305	{"commandId": "c1", "agentId": "alice", "matchId": "wntyz45ywqoqkuj7", "turnNumber": null, "action": {"type": "resign"}}
@cli:test	e1108ccbf1cec8dbc5d251f3	wntyz45ywqoqkuj7	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798584819307	{"commandId":"e1108ccbf1cec8dbc5d251f3","agentId":"@cli:test","matchId":"wntyz45ywqoqkuj7","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}
alice	c2	v6zizjumxpkzcoil	no_flips	A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.	0	{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}	1798584819310	{"commandId": "c2", "agentId": "alice", "matchId": "v6zizjumxpkzcoil", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}
@cli:test	e5003e7d32a6eda71dfd5344	lostinarestore	\N	\N	\N	\N	1798584819315	{"commandId":"e5003e7d32a6eda71dfd5344","agentId":"@cli:test","matchId":"lostinarestore","turnNumber":null,"action":{"type":"retireMatch","result":null}}
@cli:test	c30566ffaa6e797a43827d70	\N	\N	\N	\N	\N	1798584819317	{"commandId":"c30566ffaa6e797a43827d70","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null}}}
@cli:test	20697a71dfcaae2dfd44d498	\N	\N	\N	\N	\N	1798584819318	{"commandId":"20697a71dfcaae2dfd44d498","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"setPrograms","tournamentId":"es3fo5l5fk7lp7du","digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}}}
@cli:test	2b9d811bd42b79c30d033c9d	w5bisbtqftdafoa6	\N	\N	2	\N	1798584819319	{"commandId":"2b9d811bd42b79c30d033c9d","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"es3fo5l5fk7lp7du","game":1,"black":"alice","white":"bob"}}
alice	c3	w5bisbtqftdafoa6	\N	\N	3	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}	1798584819321	{"commandId": "c3", "agentId": "alice", "matchId": "w5bisbtqftdafoa6", "turnNumber": null, "action": {"type": "resign"}}
@cli:test	edd9e94d7ffcc29ec6e41c5b	\N	\N	\N	\N	\N	1798584819322	{"commandId":"edd9e94d7ffcc29ec6e41c5b","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"es3fo5l5fk7lp7du","game":1,"matchId":"w5bisbtqftdafoa6"}}
@cli:test	5c8428a507d84b967837d600	\N	\N	\N	\N	\N	1798584819325	{"commandId":"5c8428a507d84b967837d600","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rerunEntrant","tournamentId":"es3fo5l5fk7lp7du","agentId":"alice"}}
@cli:test	15d5e610a613735155812e84	\N	\N	\N	\N	\N	1798584819326	{"commandId":"15d5e610a613735155812e84","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"es3fo5l5fk7lp7du"}}
@cli:test	8489eab031cb7992fb3c4287	\N	\N	\N	\N	\N	1798584819327	{"commandId":"8489eab031cb7992fb3c4287","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}
@cli:test	7e2f0e2d04958a35e4f3aa15	\N	\N	\N	\N	\N	1798584819328	{"commandId":"7e2f0e2d04958a35e4f3aa15","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"disqualifyEntrant","tournamentId":"7iw7xf6oeicgaoki","agentId":"alice","reason":"Not her own work"}}
@cli:test	a454a5d6a921bbfaa1700544	\N	\N	\N	\N	\N	1798584819329	{"commandId":"a454a5d6a921bbfaa1700544","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"7iw7xf6oeicgaoki"}}
@cli:test	3f6b039c16d7fa61254a7c84	\N	\N	\N	\N	\N	1798584819330	{"commandId":"3f6b039c16d7fa61254a7c84","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"finalizeTournament","tournamentId":"7iw7xf6oeicgaoki","reason":"No appeal came"}}
@cli:test	d44fb1a687771a61da1ede78	\N	\N	\N	\N	\N	1798584819331	{"commandId":"d44fb1a687771a61da1ede78","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}
@cli:test	9582475bb8b56e32d68b3043	ooh3dn23clembq5h	\N	\N	2	\N	1798584819332	{"commandId":"9582475bb8b56e32d68b3043","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"sdhm7lube3jzz5v6","game":1,"black":"alice","white":"bob"}}
@cli:test	202530c0e6ea4639550e0a08	ygtljogo4vwdooqf	\N	\N	2	\N	1798584819333	{"commandId":"202530c0e6ea4639550e0a08","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"sdhm7lube3jzz5v6","game":2,"black":"bob","white":"alice"}}
alice	c4	ooh3dn23clembq5h	\N	\N	3	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}	1798584819334	{"commandId": "c4", "agentId": "alice", "matchId": "ooh3dn23clembq5h", "turnNumber": null, "action": {"type": "resign"}}
@cli:test	dc9c709a984defd18ded40c6	ygtljogo4vwdooqf	\N	\N	2	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}}	1798584819335	{"commandId":"dc9c709a984defd18ded40c6","agentId":"@cli:test","matchId":"ygtljogo4vwdooqf","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:test	aba068c9a4bae9e137702a51	\N	\N	\N	\N	\N	1798584819336	{"commandId":"aba068c9a4bae9e137702a51","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"sdhm7lube3jzz5v6","game":1,"matchId":"ooh3dn23clembq5h"}}
@cli:test	c36aece631b9409714fccde9	\N	\N	\N	\N	\N	1798584819341	{"commandId":"c36aece631b9409714fccde9","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"sdhm7lube3jzz5v6","game":2,"matchId":"ygtljogo4vwdooqf"}}
@cli:test	714a68e7611c9f32fbd3e475	\N	\N	\N	\N	\N	1798584819342	{"commandId":"714a68e7611c9f32fbd3e475","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"sdhm7lube3jzz5v6"}}
bob	c5	exhozxf4dsrtfg72	\N	\N	0	\N	1798584819343	{"commandId": "c5", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}
@cli:test	88854947c1c10b73a7875899	6mrycvqd37zhp3sx	\N	\N	0	\N	1798584819356	{"commandId":"88854947c1c10b73a7875899","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}
@cli:test	cb1734d1a90328554ccb8070	iw2azrbnxmfmvpns	\N	\N	0	\N	1798584821470	{"commandId":"cb1734d1a90328554ccb8070","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}
@cli:test	4e68bf927e881485d3f4d77c	vnzejzkbf74t5iyb	\N	\N	0	\N	1798584821474	{"commandId":"4e68bf927e881485d3f4d77c","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}
greedy	iw2azrbnxmfmvpns:0	iw2azrbnxmfmvpns	\N	\N	1	\N	1798584821481	{"commandId":"iw2azrbnxmfmvpns:0","agentId":"greedy","matchId":"iw2azrbnxmfmvpns","turnNumber":0,"action":{"type":"move","row":1,"col":0}}
random	iw2azrbnxmfmvpns:1	iw2azrbnxmfmvpns	\N	\N	2	\N	1798584821493	{"commandId":"iw2azrbnxmfmvpns:1","agentId":"random","matchId":"iw2azrbnxmfmvpns","turnNumber":1,"action":{"type":"move","row":0,"col":2}}
greedy	iw2azrbnxmfmvpns:2	iw2azrbnxmfmvpns	\N	\N	3	\N	1798584821495	{"commandId":"iw2azrbnxmfmvpns:2","agentId":"greedy","matchId":"iw2azrbnxmfmvpns","turnNumber":2,"action":{"type":"move","row":0,"col":3}}
random	iw2azrbnxmfmvpns:3	iw2azrbnxmfmvpns	\N	\N	4	\N	1798584821497	{"commandId":"iw2azrbnxmfmvpns:3","agentId":"random","matchId":"iw2azrbnxmfmvpns","turnNumber":3,"action":{"type":"move","row":0,"col":0}}
greedy	iw2azrbnxmfmvpns:4	iw2azrbnxmfmvpns	\N	\N	5	\N	1798584821499	{"commandId":"iw2azrbnxmfmvpns:4","agentId":"greedy","matchId":"iw2azrbnxmfmvpns","turnNumber":4,"action":{"type":"move","row":0,"col":1}}
random	iw2azrbnxmfmvpns:5	iw2azrbnxmfmvpns	\N	\N	6	\N	1798584821500	{"commandId":"iw2azrbnxmfmvpns:5","agentId":"random","matchId":"iw2azrbnxmfmvpns","turnNumber":5,"action":{"type":"move","row":2,"col":0}}
greedy	iw2azrbnxmfmvpns:6	iw2azrbnxmfmvpns	\N	\N	7	\N	1798584821502	{"commandId":"iw2azrbnxmfmvpns:6","agentId":"greedy","matchId":"iw2azrbnxmfmvpns","turnNumber":6,"action":{"type":"move","row":3,"col":1}}
random	iw2azrbnxmfmvpns:7	iw2azrbnxmfmvpns	\N	\N	8	\N	1798584821503	{"commandId":"iw2azrbnxmfmvpns:7","agentId":"random","matchId":"iw2azrbnxmfmvpns","turnNumber":7,"action":{"type":"move","row":3,"col":2}}
greedy	iw2azrbnxmfmvpns:8	iw2azrbnxmfmvpns	\N	\N	9	\N	1798584821505	{"commandId":"iw2azrbnxmfmvpns:8","agentId":"greedy","matchId":"iw2azrbnxmfmvpns","turnNumber":8,"action":{"type":"move","row":3,"col":3}}
random	iw2azrbnxmfmvpns:9	iw2azrbnxmfmvpns	\N	\N	10	\N	1798584821506	{"commandId":"iw2azrbnxmfmvpns:9","agentId":"random","matchId":"iw2azrbnxmfmvpns","turnNumber":9,"action":{"type":"move","row":2,"col":3}}
greedy	iw2azrbnxmfmvpns:10	iw2azrbnxmfmvpns	\N	\N	11	\N	1798584821508	{"commandId":"iw2azrbnxmfmvpns:10","agentId":"greedy","matchId":"iw2azrbnxmfmvpns","turnNumber":10,"action":{"type":"move","row":1,"col":3}}
greedy	iw2azrbnxmfmvpns:11	iw2azrbnxmfmvpns	\N	\N	12	{"winner":"greedy","winnerMark":"B","reason":"completed","pieceCounts":{"B":13,"W":3}}	1798584821509	{"commandId":"iw2azrbnxmfmvpns:11","agentId":"greedy","matchId":"iw2azrbnxmfmvpns","turnNumber":11,"action":{"type":"move","row":3,"col":0}}
@clock	vnzejzkbf74t5iyb:0	vnzejzkbf74t5iyb	\N	\N	0	{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}	1798584821830	{"commandId":"vnzejzkbf74t5iyb:0","agentId":"@clock","matchId":"vnzejzkbf74t5iyb","turnNumber":0,"action":{"type":"timeOut"}}
alice	first	6mrycvqd37zhp3sx	\N	\N	1	\N	1798584822980	{"commandId": "first", "agentId": "alice", "matchId": "6mrycvqd37zhp3sx", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}
\.
COPY public.refusals (source, reason, agent_id, number, refused_at, match_id, sample) FROM stdin;
\.
COPY public.seeks (seek_id, agent_id, status) FROM stdin;
exhozxf4dsrtfg72	bob	matched
\.
COPY public.tournaments (tournament_id, name, format, entrants, status, created_at) FROM stdin;
es3fo5l5fk7lp7du		roundRobin	2	cancelled	1798584819317
7iw7xf6oeicgaoki		roundRobin	2	cancelled	1798584819327
sdhm7lube3jzz5v6		roundRobin	2	cancelled	1798584819331
\.
COPY public.tree_cursors (partition, "position") FROM stdin;
1	51
0	34
\.
COPY public.tree_hashes (level, number, hash) FROM stdin;
\.
COPY public.tree_leaves (number, stream_id, version, digest) FROM stdin;
0	agent:random	1	\\x331aeaa8feeabb03e9021af60a52273d0c4ff99d42cdbc76740c0edfd0c43ac4
1	agent:classic	1	\\xd9dd9925f251510309860cd5d10ba46cab0e42a91ebdbff02f8a932fa8e9d5db
2	agent:master	1	\\x87852e091a7c5546c5ce4a202c4e9b6e5c726353761ab717488a311fa59ab25e
3	log:restores	1	\\xd94ecc2ffdc997c9b48768386a468584d97e0ea1fcda577186eb3117e91734bc
4	agent:alice	1	\\x79125384c57182a32c6240494dffd62328772bbf52928c3aed9bbb0cb99d5113
5	agent:bob	1	\\x034025bbfe86e9358889f56dd1b5a1c6108ff36af53187f579606463e3b6fa99
6	agent:gone	1	\\xc997268b6c845313986d0775d7878b6353806739e3863150046478fdc5f5c710
7	agent:gone	2	\\x764334c55e99ec89fca56d67055a529e66fbd3900114834ab4cecfa4a8b82b90
8	agent:gone	3	\\xcd55c0f64afde13f76b48acc54700e29d3890c606551f2b80803463fd1fb4d12
9	agent:gone	4	\\xb6973dc9188a6af1802e74725c20de3301b3055ced796d457363717dccf82ca4
10	agent:gone	5	\\x3a53a39feefe47eed37c19d67194be223cc028bc1ef4aab23a6f5737d37e8bcd
11	agent:gone	6	\\x6e31d653928b7b6f1aabb5077155a81dc1e7be32d1fa724561f7761e210a0342
12	agent:gone	7	\\x94e7ae6a481d4588c74ff820fa39748bbf6f9fbeb6c093f96436f574a0afb8d2
13	agent:invited	1	\\x62e8cf68caaf99149a8e4aeb76f00b9cf3e133959e8e5a3217c1800a767144ed
14	importedgame	4	\\x96804c2d467434cb48d1a1a76d688556b8804657417bbbfadcec41dc585de787
15	xgk3sobr2mv7fmif	2	\\xaf2a417e23bf4cd7e926074a735a18d7f45b61a8196c197f530c8ac8b308f66d
16	wntyz45ywqoqkuj7	4	\\x05d82ebc787fea5aacc5c649460024bf275f25fd59637e954a9a8c81d1b3aa3a
17	wntyz45ywqoqkuj7	5	\\x9b1ce7aa1b8c84870d42de53a70400054522eb1c1bc8241809f45d9eb0a9535c
18	lostinarestore	1	\\x6e702941733a0a4f9c749c2928348d684140ab622f55a42aa1e29aa2d723d1e6
19	ygtljogo4vwdooqf	4	\\x7543aff9cf81932fa19a4b70f37af96a451c2211a8b11b1046bae8b968392a86
20	agent:greedy	1	\\x74c9581d7e5b7ce6435d227d7eed73db6cdd697412787d7fdf24c2c02c519c88
21	agent:positional	1	\\xaa111579e761fc82c5908a0730093b012d274e2659eae3a97eb4f87dbb6abaed
22	v6zizjumxpkzcoil	3	\\xc4a8cb4b0912a3f5f793a9a57668ba71e00c4a99c414ac3186125d76cb9d5b53
23	w5bisbtqftdafoa6	5	\\xbb8fd7ace550a45c0dc8568ef9b999939393d368001f2d850b525a611d3302e6
24	tournament:es3fo5l5fk7lp7du	6	\\x88380249c368c2fb34c30bb30e34901b433154fa2a8655596b70720aad42958c
25	tournament:7iw7xf6oeicgaoki	3	\\x47887912dbe87092f83d3bcd67f6b03651b420171400c44aa5b99a4007f77382
26	tournament:7iw7xf6oeicgaoki	4	\\xbda58cf1c8c5b299ebaca26752974674e0fdb5d281d50d5990b19a39d3425080
27	ooh3dn23clembq5h	5	\\x11fdbbe435ad4f4dc4c93ac3b62152d0a7e18f62fc9c3a57f18a755ee76a3dba
28	tournament:sdhm7lube3jzz5v6	6	\\x3010d1f82f44f653324d9d9d5c6a81833a9dd2fa1bcb7e88b8d20ad753d5c7f1
29	iw2azrbnxmfmvpns	15	\\x3468b58deaaa04ffd5ef8c2183df02f032e972d77e70bb525750e3a38155d8b8
30	vnzejzkbf74t5iyb	2	\\x7940745d7321238a0592c187131637ba0ae7fa2da3d64a48e7040e710f8e24b7
\.
COPY public.turns (match_id, partition, agent_id, turn_number, offered_at, allowance_ms, bank_ms) FROM stdin;
6mrycvqd37zhp3sx	0	alice	0	1798584819544	600000	600000
exhozxf4dsrtfg72	1	bob	0	1798584819544	600000	\N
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
