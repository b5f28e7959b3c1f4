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
CREATE TABLE public.allowances (
    agent_id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    full_at double precision NOT NULL,
    credited_at bigint NOT NULL
);
CREATE TABLE public.clocks (
    process_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    skew_ms bigint NOT NULL,
    broker_skew_ms bigint,
    arena_at bigint NOT NULL,
    reference_at bigint NOT NULL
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
CREATE TABLE public.left_out_streams (
    stream_id text NOT NULL COLLATE pg_catalog."C"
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
    both_moved boolean DEFAULT true NOT NULL,
    black_version integer,
    white_version integer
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
CREATE TABLE public.presence (
    agent_id text NOT NULL COLLATE pg_catalog."C",
    channel text NOT NULL COLLATE pg_catalog."C",
    seen_at bigint NOT NULL
);
CREATE TABLE public.program_ids (
    key text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.program_setups (
    tournament_id text NOT NULL COLLATE pg_catalog."C",
    options text NOT NULL,
    linked bytea NOT NULL
);
CREATE TABLE public.programs (
    tournament_id text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    details text NOT NULL,
    sources bytea
);
CREATE TABLE public.rating_samples (
    tournament_id text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    period integer NOT NULL,
    sampled_at bigint NOT NULL,
    rating integer NOT NULL,
    margin integer NOT NULL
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
CREATE TABLE public.roster_rows (
    roster_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    invitation_id text NOT NULL COLLATE pg_catalog."C",
    headings text NOT NULL,
    cells text NOT NULL
);
CREATE TABLE public.seeks (
    seek_id text NOT NULL COLLATE pg_catalog."C",
    agent_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.snapshots (
    stream_id text NOT NULL COLLATE pg_catalog."C",
    format smallint NOT NULL,
    state bytea NOT NULL
);
CREATE TABLE public.stalls (
    ended_at bigint NOT NULL,
    began_at bigint NOT NULL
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
CREATE TABLE public.uploads (
    tournament_id text NOT NULL COLLATE pg_catalog."C",
    entry_id text NOT NULL COLLATE pg_catalog."C",
    file text NOT NULL,
    kind text,
    build_log text,
    content bytea NOT NULL
);
COPY public.agents (agent_id, role, revoked, registered_at) FROM stdin;
random	house	f	1799036102101
classic	house	f	1799036102101
master	house	f	1799036102101
greedy	house	f	1799036102101
positional	house	f	1799036102101
alice	player	f	1799036102581
bob	player	f	1799036102585
gone	player	t	1799036102586
invited	player	f	1799036102600
\.
COPY public.alembic_version (version_num) FROM stdin;
0015
\.
COPY public.allowances (agent_id, kind, full_at, credited_at) FROM stdin;
invited	signOuts	1799036966602	0
bob	openings	1799036103726	0
\.
COPY public.clocks (process_id, name, skew_ms, broker_skew_ms, arena_at, reference_at) FROM stdin;
668a6fd18629	the server on vm	-1	\N	1799036105726	1799036105726
\.
COPY public.cursors (partition, projected, published) FROM stdin;
1	38	38
0	61	61
\.
COPY public.events (partition, "position", stream_id, version, type, body, log_hash) FROM stdin;
0	1	agent:random	1	AgentRegistered	{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:15:02.101Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"af7f0c8e4e2dc7158daf9f3ae7ebb7cc"},"prevHash":null}	\\x56183782055170b7d2f2627c155c33c40e8465f7ed992f44f5d008cb8b7e34d4
0	2	agent:classic	1	AgentRegistered	{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:15:02.101Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"51a29944331602863ae8119cb0af7349"},"prevHash":null}	\\x72e2466a444c8b27868796bf2a4c30226aa7041a91e8edf1d30dfd8a887e3c23
0	3	agent:master	1	AgentRegistered	{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:15:02.101Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"a06aea2544e308d7e3958717646be107"},"prevHash":null}	\\x2b2d70faad57be6c27433cbf203003c576c19f0ef2465444f2604e468e523b9e
1	1	agent:greedy	1	AgentRegistered	{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:15:02.101Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"7b9f85c3a5a91c40c7341c1e4789dff6"},"prevHash":null}	\\x2aef42c441889362fa1db3e721cbdc3e143972206570038759a23606117010bf
1	2	agent:positional	1	AgentRegistered	{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:15:02.101Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"86b5fcb1f1841eaed350f397c34e90a1"},"prevHash":null}	\\x65f80cd64b66968f614d73df3247ba32c79c110c153da62cbebd56cf277a3165
0	4	log:restores	1	LogRestored	{"streamId":"log:restores","version":1,"type":"LogRestored","schema":1,"at":"2027-01-04T04:15:02.436Z","actor":"@cli:operator","commandId":"9fdb4832721baa30faceb987","data":{"epoch":"d3d047bb92930c1b","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}},"prevHash":null}	\\x60c1e91412b9c3411344ca682781c75018ad708cecfc1e947df26d44146459ef
0	5	agent:classic	2	KeyRotated	{"streamId":"agent:classic","version":2,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:15:02.448Z","actor":"@cli:operator","commandId":"855db1ce9859a1119b5243fe","data":{"salt":"eafe5fcd52a9adb8f9b921cbf1ed62d6"},"prevHash":"0c8b953e5b00b5db48c5364865c6795b16d880b2565879f5766c9b20f31a0c27"}	\\x408b0f2838077269af32d69e8c42aefd3f942a772b36201e844c049d3acae2c2
0	6	agent:master	2	KeyRotated	{"streamId":"agent:master","version":2,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:15:02.448Z","actor":"@cli:operator","commandId":"ebf4707b8d51f1c175e4528e","data":{"salt":"dbbeeee144d7c419e2c8871a66e4bb62"},"prevHash":"4b37a42a0bfff164e7a34b04112cdd1ddf58d3676c0f1ee0d1b59ca55fe6ee92"}	\\xa3143b8b20d226b2c8efc545e971fa85d5ef27b088bbd3be533f0fb9583b132a
0	7	agent:random	2	KeyRotated	{"streamId":"agent:random","version":2,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:15:02.448Z","actor":"@cli:operator","commandId":"0088979f9bcbb367fe31d8ec","data":{"salt":"8c9a6cb6317cedb84a0f146527bf5eed"},"prevHash":"150cfa74aff9f92ac7310bbf224fba86b97d4fb21ff1138f39da733f5aa8fbac"}	\\x8ba36620883e25cd1f871ed9afcfc1703d3ffcba1203cef30b137fecc22a419e
1	3	agent:greedy	2	KeyRotated	{"streamId":"agent:greedy","version":2,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:15:02.448Z","actor":"@cli:operator","commandId":"42e82a8836933a2c58609c4f","data":{"salt":"7afc5641e312b33fa762a01a0b49fb5e"},"prevHash":"8de495cbe2d4e8bb98eb91114cdc808e658c77a89d96fe9bc910518214b7c968"}	\\x7661afb2bce9fde773e30fd7e720d72cbd31be253bbed8d48ffc36850073e6ae
1	4	agent:positional	2	KeyRotated	{"streamId":"agent:positional","version":2,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:15:02.448Z","actor":"@cli:operator","commandId":"46c0b190861d0a9a5c2bf5df","data":{"salt":"d016924f773db65814ed610441899f86"},"prevHash":"4c735eb7cccd16d95a07eb6e43cd8a765c8b73c1c0f1ef29df7060fd02d0c4fd"}	\\x847aa90cb1985e2edf062767c70a77271c13ad0c827e0d5edff63f005411c2a2
0	8	agent:alice	1	AgentRegistered	{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:15:02.581Z","actor":"@cli:test","commandId":"1a98461a6b1e535ec65c3a32","data":{"agentId":"alice","role":"player","salt":"9d27b2c19a7fcd43057cb20b5a4b6301"},"prevHash":null}	\\xa0afcb3ea9e691ab3c4b828cf1f41f6bb9dfbabc5445923dc40b5a81139e99d1
0	9	agent:bob	1	AgentRegistered	{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:15:02.585Z","actor":"@cli:test","commandId":"c5ddf802585c2616ee691a90","data":{"agentId":"bob","role":"player","salt":"b21df3600973c0e0cac04acd7ddb4078"},"prevHash":null}	\\x9b726ad1d74330236327f19310b8f70d09784f8c52767d188806189920aba256
0	10	agent:gone	1	AgentRegistered	{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:15:02.586Z","actor":"@cli:test","commandId":"88b09c7b952f320fc07864d6","data":{"agentId":"gone","role":"player","salt":"8da467ead1ce3b0f6d59a416265ad4a1"},"prevHash":null}	\\x23b76fb8e5b28f69772150b8a6e1146fdc515da46286dd2f3975589fb57bdff6
0	11	agent:gone	2	SigningKeySet	{"streamId":"agent:gone","version":2,"type":"SigningKeySet","schema":1,"at":"2027-01-04T04:15:02.589Z","actor":"gone","commandId":"ebdaf8cfa23dec9970efbd1a","data":{"key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"},"prevHash":"a79c713a6be22fa38ac0de0cbf1521f5c22349911ae0afd35b762524e2addde6"}	\\xabf5ef980119555761f42fea72f8d22d91b53d5e2e01627b5cbe3b836836f651
0	12	agent:gone	3	SigningKeyReset	{"streamId":"agent:gone","version":3,"type":"SigningKeyReset","schema":1,"at":"2027-01-04T04:15:02.595Z","actor":"@cli:test","commandId":"c46692d8ba1c6aa0df974e2b","data":{"reason":"The key was lost"},"prevHash":"71bfd053eabe8d42316e21a5c26fabedaff02d6560938c206ec31dfc4f00c24c"}	\\x179509dacd08c9628bf4e26112fd276343d19b2c3b8e1407eebc5dd11fb84599
0	13	agent:gone	4	TokenShown	{"streamId":"agent:gone","version":4,"type":"TokenShown","schema":1,"at":"2027-01-04T04:15:02.596Z","actor":"@cli:test","commandId":"e93aa1486e4dbb7bf9861d1a","data":{},"prevHash":"ae325d2fe8bd4742bfcba4cdc4d0513dff4ce80650aabd1c4f23a74fd70a55b2"}	\\x093c5a5adb792798d760276442c99484fa3b035d4677ffdba1dbb47f830a561b
0	14	agent:gone	5	InboxOpened	{"streamId":"agent:gone","version":5,"type":"InboxOpened","schema":1,"at":"2027-01-04T04:15:02.597Z","actor":"@cli:test","commandId":"05c8dd21087fb4dbdc4f49bb","data":{"agentId":"gone"},"prevHash":"0aacade6a9f00b556527fec214e910b57539b244ec28ec00bee1f3b3d44e7b0d"}	\\xe8b5cf437ed3d1a32f571fec3275af59c25a4e5d8f56308b1e53f88f07273a4b
0	15	agent:gone	6	KeyRotated	{"streamId":"agent:gone","version":6,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:15:02.597Z","actor":"@cli:test","commandId":"9ba09fda679a720c60d45b00","data":{"salt":"e715f1194cefb0aa177e018870656c8b"},"prevHash":"942f6bea113482d3db0811ec42c1d56eb26cd3675f9996277305c4330a9c9e32"}	\\x73dafd9af3301245b302c3eef451315db962084de3e590ce99f33131a53ef043
0	16	agent:gone	7	AgentRevoked	{"streamId":"agent:gone","version":7,"type":"AgentRevoked","schema":1,"at":"2027-01-04T04:15:02.599Z","actor":"@cli:test","commandId":"eb48708c0b9f5a39f3f0d5fb","data":{},"prevHash":"a1691c424a94cc1242c7c96302b3f790d1907be5224c965836c782cc22374d12"}	\\x7c3ed2c7ae5a49f2fc9c719c4463b27164cfd1aeac968c42758d8f69d46a4db0
1	5	invitation:1111111111111111111111111111111111111111111111111111111111111111	1	InvitationIssued	{"streamId":"invitation:1111111111111111111111111111111111111111111111111111111111111111","version":1,"type":"InvitationIssued","schema":1,"at":"2027-01-04T04:15:02.600Z","actor":"@cli:test","commandId":"5eb7b82f4f03500cf14fb291","data":{"uses":2,"expiresAt":"2027-01-11T04:15:02.600Z"},"prevHash":null}	\\x5c53517c826d5504ecd5fe44ccf52f0ee8c259f977be3a6229dbb6121d572c05
0	17	agent:invited	1	AgentRegistered	{"streamId":"agent:invited","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:15:02.600Z","actor":"@cli:test","commandId":"8e040641ec66a2fd2382217c","data":{"agentId":"invited","role":"player","salt":"2bf2b8b6bbf14b73364cc22b8c1367ab"},"prevHash":null}	\\xa30e5872a0a22e1d1056e3eb4c7d733fbc8ffa3574d0cda4c5ac60252632d335
1	6	invitation:1111111111111111111111111111111111111111111111111111111111111111	2	InvitationUsed	{"streamId":"invitation:1111111111111111111111111111111111111111111111111111111111111111","version":2,"type":"InvitationUsed","schema":1,"at":"2027-01-04T04:15:02.600Z","actor":"@cli:test","commandId":"8e040641ec66a2fd2382217c","data":{"agentId":"invited"},"prevHash":"ae5ef2938a432fddef401b86de5fa678de174eab5612a4b13a91686aca7bae51"}	\\x5fbf17f2793dc8732ae98d381dac2fff522091b83bd5532c63242488dd0e83b6
1	7	invitation:1111111111111111111111111111111111111111111111111111111111111111	3	InvitationWithdrawn	{"streamId":"invitation:1111111111111111111111111111111111111111111111111111111111111111","version":3,"type":"InvitationWithdrawn","schema":1,"at":"2027-01-04T04:15:02.601Z","actor":"@cli:test","commandId":"9e34a27a1ccd1611d762f1f6","data":{},"prevHash":"2c089d62c6ad01ecd6ad4a326b9790341066fe2ad6a3fffec19398e09d1cc2c7"}	\\x83017d4a2ba2d9fb2e5e351b997a559ac19ad6af4a78f5eb18256e206175c6d3
0	18	sessions:invited	1	SignedOut	{"streamId":"sessions:invited","version":1,"type":"SignedOut","schema":1,"at":"2027-01-04T04:15:02.602Z","actor":"invited","commandId":"3422869da60e3ea0efe298fd","data":{"expiresAt":"2026-01-01T00:00:00.000Z"},"prevHash":null}	\\x2f96b53f8addbe6b68e51a57038300c242f4aa31b79c3fb297b229ec8e5af4f2
0	19	importedgame	1	MatchCreated	{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:15:02.606Z","actor":"@cli:test","commandId":"6d95958713ee00d923b87f79","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}	\\xb0bb964d9d1e17a19a2ac7e0b0c26b5daa1569bad52f59b806c5979e0a5d81be
0	20	importedgame	2	TurnSkipped	{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2027-01-04T04:15:02.606Z","actor":"@cli:test","commandId":"6d95958713ee00d923b87f79","data":{"mark":"W"},"prevHash":"2ee9e9e1e870b387e75096af66104492eb7e94f75664301f0e30033e654e40b5"}	\\x8abcfdccbc10ddaae2f860129aee755a45660790a32eb1c3c7652ef395c61204
0	21	importedgame	3	DiscPlaced	{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:02.606Z","actor":"@cli:test","commandId":"6d95958713ee00d923b87f79","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"63aef9c62401ef5f7d19c5a1d1d0ab7cde62844f7ade3609f468b4981b9f02d7"}	\\x63cc0e9246682c720e94aa80c67cb238f9706b217948d0c7089e91f41a9f6aec
0	22	importedgame	4	MatchEnded	{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:15:02.606Z","actor":"@cli:test","commandId":"6d95958713ee00d923b87f79","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"1b26fc8a8f889e4ba9c5052385c3c7599f3be75942efaf1cae51a66642e6f5bd"}	\\x96707dca7e0efabd7622b7cecafdfc7bd217bc109c3427ef635c52925218927e
1	8	zw6xiieezeujslfp	1	MatchCreated	{"streamId":"zw6xiieezeujslfp","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:15:02.607Z","actor":"@cli:test","commandId":"e394a55c2004c3aa0fadd355","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xe965d1288a4dbc81e7b508dd1d2efbb7c1fb12a04102136701de7c636b85b188
1	9	zw6xiieezeujslfp	2	MatchEnded	{"streamId":"zw6xiieezeujslfp","version":2,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:15:02.607Z","actor":"@cli:test","commandId":"3c6963f767f9c2383ae5328a","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"0158a156f6529c0456a18776946204a35ecd84c8194d7a389953e0a21f2e477a"}	\\xc0a1a6085a383b70a356a02823fcaff6b0ce21d1cc9e03fe4e0ec770c98619d7
1	10	3ap7kzw3bsuhfdrv	1	MatchCreated	{"streamId":"3ap7kzw3bsuhfdrv","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:15:02.608Z","actor":"@cli:test","commandId":"fca1b0594e83ed69f1b8aca7","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xfe736f973f29bc9bf550c4d219a7a789e7d2caefc19a9c6bf21fdf4b69512eda
1	11	3ap7kzw3bsuhfdrv	2	DiscPlaced	{"streamId":"3ap7kzw3bsuhfdrv","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:02.608Z","actor":"@cli:test","commandId":"fca1b0594e83ed69f1b8aca7","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"16d8a7fe9e8e31961fe251171b47a522cb024135b4e69c39d1a6c444f4b39dbe"}	\\x65fa108a5e88510c2c6d6d32a0075cca19442101e2b67ce0060435b5376fe44e
0	23	xewfkvqbiyjxxlrj	1	MatchCreated	{"streamId":"xewfkvqbiyjxxlrj","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:15:02.608Z","actor":"@cli:test","commandId":"4cbcf514cebbe9855c6e6d37","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}	\\xaa3dc70d84a60c871e8630e6c439b039d7f34af0569aa219fb322cc194c81bc9
1	12	3ap7kzw3bsuhfdrv	3	PlayerResigned	{"streamId":"3ap7kzw3bsuhfdrv","version":3,"type":"PlayerResigned","schema":1,"at":"2027-01-04T04:15:02.609Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"1287cfb9b4f6aaac3940557e0784a7d4595d3ebcf97719543d8d341d3c4362fe"}	\\xefa07dea56e7d509bd6b095aecdeaca0c20f3250f4a629a5d6622b17212c5c4b
1	13	3ap7kzw3bsuhfdrv	4	MatchEnded	{"streamId":"3ap7kzw3bsuhfdrv","version":4,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:15:02.609Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"98ca371c202fece0fa083351119fa6d6b984b815a309ceea5682a1eda03534a5"}	\\xa406ac0d645a1e0064d86abb33f968a81628cafbdaba6392b2c4b8146a5f81dd
1	14	3ap7kzw3bsuhfdrv	5	MatchAnnulled	{"streamId":"3ap7kzw3bsuhfdrv","version":5,"type":"MatchAnnulled","schema":1,"at":"2027-01-04T04:15:02.611Z","actor":"@cli:test","commandId":"ca570e099cf087bc14f2e6c1","data":{"reason":"A false start"},"prevHash":"96d765480a027b2b7ad91135bbeadbb416e7411b9f64124f5d853650af7074b1"}	\\xbd7afb7f6abb93bf330a8b01cb2c7cd17a1e3fb336326361bf3e0e77eb7c43b0
0	24	xewfkvqbiyjxxlrj	2	MoveRejected	{"streamId":"xewfkvqbiyjxxlrj","version":2,"type":"MoveRejected","schema":1,"at":"2027-01-04T04:15:02.614Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"318a2a9d571fe0f6f188f0f7aa40a3512216c852f60962649b1476b79a506344"}	\\x4eaa85ca751cde4ab52a0da07f5966e4b171b714ebedcff4d2cb8178cc05b10b
0	25	xewfkvqbiyjxxlrj	3	MatchEnded	{"streamId":"xewfkvqbiyjxxlrj","version":3,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:15:02.614Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"f96430634c75ac1e672dd5720f6a55a37df5f6b8bad3788e36f83424cd8b3594"}	\\xfbf7e5745a1dda5ce4bcd2c2a87090ec2d534bd53fe034e332506258102d8588
0	26	lostinarestore	1	MatchLost	{"streamId":"lostinarestore","version":1,"type":"MatchLost","schema":1,"at":"2027-01-04T04:15:02.615Z","actor":"@cli:test","commandId":"b9dcf1c3255cb5788c07ca00","data":{"result":null},"prevHash":null}	\\xef7bbd1da1d5bffe3ca441e419ba820a7b255ae3aac8273a4a3a968e94aee6d7
1	15	tournament:apcgvt3forp5eycn	1	TournamentCreated	{"streamId":"tournament:apcgvt3forp5eycn","version":1,"type":"TournamentCreated","schema":1,"at":"2027-01-04T04:15:02.616Z","actor":"@cli:test","commandId":"07f10c72f4b3d4dc2b456001","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null},"prevHash":null}	\\x0ebeaadda0c6b3097d8695fea2d65f3d8771bb8800f12fc50a9cd834d9678953
1	16	tournament:apcgvt3forp5eycn	2	ProgramsSet	{"streamId":"tournament:apcgvt3forp5eycn","version":2,"type":"ProgramsSet","schema":1,"at":"2027-01-04T04:15:02.616Z","actor":"@cli:test","commandId":"efce437b2a5bb7b95e35cbc7","data":{"digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"f5612b9b5859ae54a798a653c0ba994f4c50f6219b5f2318aca966ac5dcec6d7"}	\\x081582b586790af1eefd7f94d56d3acad87e284606dc89980190f6bad7e20403
0	27	iqzbsp323ze4pvxd	1	MatchCreated	{"streamId":"iqzbsp323ze4pvxd","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:15:02.617Z","actor":"@cli:test","commandId":"11b4982a8dbdc711f54eacaa","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"apcgvt3forp5eycn","game":"1","blackDigest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"maxIllegalMoves":null},"prevHash":null}	\\x74ace4d4b746240e2917f290d8e57f6e0907cfc6c8725fc7ef85cdc56eacfa72
0	28	iqzbsp323ze4pvxd	2	DiscPlaced	{"streamId":"iqzbsp323ze4pvxd","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:02.617Z","actor":"@cli:test","commandId":"11b4982a8dbdc711f54eacaa","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"2c3024302500f69e6bf975119ba76bce08b33db0dcf567386c5e5df2ecc31557"}	\\xf9db347bdc95a06372d44dd7679d6715d7adaaa8b8bea6080754d1572b88e28d
0	29	iqzbsp323ze4pvxd	3	DiscPlaced	{"streamId":"iqzbsp323ze4pvxd","version":3,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:02.617Z","actor":"@cli:test","commandId":"11b4982a8dbdc711f54eacaa","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"6f5881d8c4b65c68fc4ff5da78db95e8b8fbb6aea95e15f50cd41d55279d8432"}	\\x4eb97ebac26c70c018b9a9fe0b7879d97892ae8a229fe3d9a691957ec392fcbe
1	17	tournament:apcgvt3forp5eycn	3	GameStarted	{"streamId":"tournament:apcgvt3forp5eycn","version":3,"type":"GameStarted","schema":1,"at":"2027-01-04T04:15:02.617Z","actor":"@cli:test","commandId":"11b4982a8dbdc711f54eacaa","data":{"game":1,"black":"alice","white":"bob","matchId":"iqzbsp323ze4pvxd"},"prevHash":"b9585d444f1461bcfb7fba02e6c90afad3e48639cb4c83609f4fb4c578b5c4cc"}	\\x8b98d5a5fbb09833fbe1211151ed528894e036e55410de0aae66a476e1673bee
0	30	iqzbsp323ze4pvxd	4	PlayerResigned	{"streamId":"iqzbsp323ze4pvxd","version":4,"type":"PlayerResigned","schema":1,"at":"2027-01-04T04:15:02.618Z","actor":"alice","commandId":"c3","data":{"mark":"B"},"prevHash":"d79da1e03cdf247623e4f4ec26c25dad64c74f34a0f2dd5ec908dc0168dde8ac"}	\\x9a5b936c1fc71f5b5ee212959ec9ff300f9e50a6f429863fc764ea6a5308eaf4
0	31	iqzbsp323ze4pvxd	5	MatchEnded	{"streamId":"iqzbsp323ze4pvxd","version":5,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:15:02.618Z","actor":"alice","commandId":"c3","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"703916921704a42b18c68db84b06e91ce7f4b31bf4753f34303637c9e116517f"}	\\x0fbc5db0fc06368fdc9c86842119b9854f303551352b69bfb76c8fbc4b4b0d3a
1	18	tournament:apcgvt3forp5eycn	4	GameEnded	{"streamId":"tournament:apcgvt3forp5eycn","version":4,"type":"GameEnded","schema":1,"at":"2027-01-04T04:15:02.619Z","actor":"@cli:test","commandId":"cdb1c0c998bcca8ea75fd2ab","data":{"game":1,"black":"alice","white":"bob","matchId":"iqzbsp323ze4pvxd","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"],"digests":{"B":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"66dda71e1dfd8f6c67ab18fe132770777268e3566ff6bb9e0587d2ae6b82f2c6"}	\\x28e8aa76d6a68d8ebd4b781f5a908b2980435c08a9912bf7eeb3a2ba5a82e10a
1	19	tournament:apcgvt3forp5eycn	5	EntrantReset	{"streamId":"tournament:apcgvt3forp5eycn","version":5,"type":"EntrantReset","schema":1,"at":"2027-01-04T04:15:02.620Z","actor":"@cli:test","commandId":"63c6905641b32b97df8acd2d","data":{"agentId":"alice"},"prevHash":"da6d8e4dfc0bb2de422d5582378629d43790e4a65a8e042955f557d16a297c8b"}	\\x9e1ba6f382aa0da4a957f31d8e792cfa41646846d1b0c208c8873528ee139f83
1	20	tournament:apcgvt3forp5eycn	6	TournamentEnded	{"streamId":"tournament:apcgvt3forp5eycn","version":6,"type":"TournamentEnded","schema":1,"at":"2027-01-04T04:15:02.621Z","actor":"@cli:test","commandId":"9afd3155a2d5e90e38014df6","data":{"reason":"cancelled","verdict":null},"prevHash":"e59dde7dca254389ef3b4a682f1bc72d41adc453418d48cc5902478c7afa7605"}	\\x21eddf420d97d9754f21948283f2c035d6e342be7792d77fad5edc1a365f74b9
0	32	tournament:s3jojiug3qq6buye	1	TournamentCreated	{"streamId":"tournament:s3jojiug3qq6buye","version":1,"type":"TournamentCreated","schema":1,"at":"2027-01-04T04:15:02.621Z","actor":"@cli:test","commandId":"40a12b727784eed49c124b93","data":{"name":"","format":"roundRobin","entrants":[],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null,"season":{"closesAt":null,"lateUntil":null,"entriesPerDay":50}},"prevHash":null}	\\x285196c67ae7344f98ae47c8c3f76f3ef4a91201511ecd5c566e832781ff70ef
0	36	tournament:s3jojiug3qq6buye	5	EntrySubmitted	{"streamId":"tournament:s3jojiug3qq6buye","version":5,"type":"EntrySubmitted","schema":1,"at":"2027-01-04T04:15:02.630Z","actor":"bob","commandId":"6b153784c52984681f604fa3aa297e50da196109c29dd27a8f794c7d512c7c70","data":{"agentId":"bob","version":1,"entryId":"4i4zp6iy4g4is32v","submittedAt":"2027-01-04T04:15:02.628Z","late":false,"digest":"f5b2b1850cabd8fbb4c0a81e29148d99be49f360a4f943ca4a04c2f17625981c"},"prevHash":"c9938c50acec7dce1b8de0b0f6093f51e11fb6d65651b1d8ea842427099b9f2c"}	\\xe5b5bc90220b035d7dbec042827d1838666536856f22e396c97bf06fa5929398
0	37	tournament:s3jojiug3qq6buye	6	EntryFailed	{"streamId":"tournament:s3jojiug3qq6buye","version":6,"type":"EntryFailed","schema":1,"at":"2027-01-04T04:15:02.632Z","actor":"@cli:test","commandId":"687e9780c89fde12e01d0025","data":{"agentId":"bob","version":1,"reason":"build"},"prevHash":"8fdb68798dc8fee1632e8c9513c8ae7200f36c69896baf30274523c6fa8c41ea"}	\\xf1d3c00028159a1fc4cb9b63449d30c5984c0131ebb195bf6e4aeaffa22a71c4
0	38	tournament:s3jojiug3qq6buye	7	SeasonClosed	{"streamId":"tournament:s3jojiug3qq6buye","version":7,"type":"SeasonClosed","schema":1,"at":"2027-01-04T04:15:02.632Z","actor":"@cli:test","commandId":"561ed82e8705b8c468ba0a23","data":{},"prevHash":"59e83c240e3736fcc41b576b4b3cb3b7328e8f69975acff07c5fda8382b0aae7"}	\\x64bf2585836acae37df0d7dec77ca550df01c0b9b25ebb385db2aa3f8287a7c4
0	33	tournament:s3jojiug3qq6buye	2	EntrySubmitted	{"streamId":"tournament:s3jojiug3qq6buye","version":2,"type":"EntrySubmitted","schema":1,"at":"2027-01-04T04:15:02.624Z","actor":"alice","commandId":"75b90a1627902caa9d48121fd4660cfbd9909d60c36ce5548f593907502b2bcb","data":{"agentId":"alice","version":1,"entryId":"lmynhzdovm2imixp","submittedAt":"2027-01-04T04:15:02.622Z","late":false,"digest":"f5b2b1850cabd8fbb4c0a81e29148d99be49f360a4f943ca4a04c2f17625981c"},"prevHash":"5849c06ca5f4cc6bc4dcf2ec50afa999961cc05080c451102f5212c965bed07b"}	\\x8023d3a465e7bd1929876bfce57af18d5295797fe5fb09db904e79884e42f8ae
0	34	tournament:s3jojiug3qq6buye	3	QualifyingStarted	{"streamId":"tournament:s3jojiug3qq6buye","version":3,"type":"QualifyingStarted","schema":1,"at":"2027-01-04T04:15:02.626Z","actor":"@cli:test","commandId":"7cf3bbcdb66903dd31cb6358","data":{"agentId":"alice","version":1,"openings":[],"takesOpenings":true},"prevHash":"78d47a10dedc1142ff8933ff4075c8337f397c0c59ad90ad92e8598af61fe808"}	\\x6e2509476adf143a4b18b8b004df70a34581ce9ccbce75960d19049b574745f1
0	35	tournament:s3jojiug3qq6buye	4	EntryAccepted	{"streamId":"tournament:s3jojiug3qq6buye","version":4,"type":"EntryAccepted","schema":1,"at":"2027-01-04T04:15:02.627Z","actor":"@cli:test","commandId":"f96fad163a04b6b3dcef57a9","data":{"agentId":"alice","version":1},"prevHash":"134e199eb8c6b52c850c12f04ed01b1eebf6e5cbb78a2db887c4ed241a94595c"}	\\xb397b1c99a571bf12861c8b9009c55a9c899cf91bdcd27d2dc87ef49ee69f43d
0	61	syk37cnp5z77tvoc	2	MatchEnded	{"streamId":"syk37cnp5z77tvoc","version":2,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:15:05.750Z","actor":"@clock","commandId":"syk37cnp5z77tvoc:0","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2027-01-04T04:15:03.363Z","deadline":"2027-01-04T04:15:04.774Z","creditedMs":1410},"prevHash":"e6a801700e4b0699558bbee5aca10e67525ad7a7a7c8f75c361ae98d00ba8c39"}	\\xa75b2e3a5341db382b97294d1cfefbe896f2057c415d1269bba0be0ed26d977b
0	62	pabs4kqdt3udzcmc	2	DiscPlaced	{"streamId":"pabs4kqdt3udzcmc","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:06.268Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":1491},"prevHash":"b055033502d65b7ecd0aaa2c5bda7723e7233c77909660d47c905fecf73ef30b"}	\\x935332e99281a3bf9f73d581e2ca93ded0283f25373423578daa32a6acf67189
0	39	tournament:okmp56rhyvpgt5y5	1	TournamentCreated	{"streamId":"tournament:okmp56rhyvpgt5y5","version":1,"type":"TournamentCreated","schema":1,"at":"2027-01-04T04:15:02.633Z","actor":"@cli:test","commandId":"25b9a7c225dbdfdd57bef667","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}	\\xf65a2455bda008a8c87bf3dac17faa83e4ed60467d32546b67aa943748ed8737
0	40	tournament:okmp56rhyvpgt5y5	2	EntrantDisqualified	{"streamId":"tournament:okmp56rhyvpgt5y5","version":2,"type":"EntrantDisqualified","schema":1,"at":"2027-01-04T04:15:02.633Z","actor":"@cli:test","commandId":"9d167430ffeaaead58aef93c","data":{"agentId":"alice","reason":"Not her own work"},"prevHash":"be0f3f2f4686c107de99f8bd2460429cc41ec907345a9ea8ac20343376754286"}	\\x912fcf973e0793c0d8c7d5c087c0bb4c22db7f6fd991752f9fda51c61278eaf2
0	41	tournament:okmp56rhyvpgt5y5	3	TournamentEnded	{"streamId":"tournament:okmp56rhyvpgt5y5","version":3,"type":"TournamentEnded","schema":1,"at":"2027-01-04T04:15:02.634Z","actor":"@cli:test","commandId":"41ef4d9689963248f7662c57","data":{"reason":"cancelled","verdict":null},"prevHash":"09f6abd96d3870db6f876f4b6462ad4a6401d4516ecf9ad49efe910d7030340b"}	\\x0c483773e0061dec3d35e5f3a8002296f3f0b8971b8c08c3d84eb24380fbd4e9
0	42	tournament:okmp56rhyvpgt5y5	4	TournamentFinalized	{"streamId":"tournament:okmp56rhyvpgt5y5","version":4,"type":"TournamentFinalized","schema":1,"at":"2027-01-04T04:15:02.634Z","actor":"@cli:test","commandId":"53085e522a3cfbd7483b29d4","data":{"reason":"No appeal came"},"prevHash":"20bdb3cd6049920b63159440b2c2f1716ece0088a823e0f2dc88989a37853e36"}	\\x8c3b563275118408cc1ff702b10d23357651b2b98cae7229cce3991b6fc1a3ae
1	21	tournament:n7wrjyhqxappcuzx	1	TournamentCreated	{"streamId":"tournament:n7wrjyhqxappcuzx","version":1,"type":"TournamentCreated","schema":1,"at":"2027-01-04T04:15:02.635Z","actor":"@cli:test","commandId":"4c1e5355d43bb1e974f81f3e","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}	\\x3ecc876ac01eb1cd38cd07e6ce9dfc7510503d1329a68dff0097e876ad178e91
1	22	tournament:n7wrjyhqxappcuzx	2	GameStarted	{"streamId":"tournament:n7wrjyhqxappcuzx","version":2,"type":"GameStarted","schema":1,"at":"2027-01-04T04:15:02.635Z","actor":"@cli:test","commandId":"6b36024a6b4aa251cf3e0981","data":{"game":1,"black":"alice","white":"bob","matchId":"smrxpu3urmukebnh"},"prevHash":"a574f66c305e00280694edd4b4ff5df878308c24dc6cf16ef761542e5fe9ccd7"}	\\x4aee683d549d72cf1482e56145b8fda789f9a9978229d5f90ef8a606a1f7569b
1	23	smrxpu3urmukebnh	1	MatchCreated	{"streamId":"smrxpu3urmukebnh","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:15:02.635Z","actor":"@cli:test","commandId":"6b36024a6b4aa251cf3e0981","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"n7wrjyhqxappcuzx","game":"1"}},"maxIllegalMoves":null},"prevHash":null}	\\xfbe21a4c3a1b174e270736e66616a2628e90b19ccdf2cc084670c5e7b7e9f889
1	24	smrxpu3urmukebnh	2	DiscPlaced	{"streamId":"smrxpu3urmukebnh","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:02.635Z","actor":"@cli:test","commandId":"6b36024a6b4aa251cf3e0981","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"0abf458eece0f3619c45ff1b2c826d801fb258913bc854f97d5cd82a589ac807"}	\\x4010a54b35bfa1ad8bfd6475126f595512e30f55a4f02533edb7bcf55424cd65
1	25	smrxpu3urmukebnh	3	DiscPlaced	{"streamId":"smrxpu3urmukebnh","version":3,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:02.635Z","actor":"@cli:test","commandId":"6b36024a6b4aa251cf3e0981","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"77b568b73d80c27bfa4c67012b7e50c6af052bf915fa5c6fc4085dd5860b70a6"}	\\x1638b259019826434ed0a219446dcbf3fd3b19ff618936fe6b54152b29db09c4
1	26	tournament:n7wrjyhqxappcuzx	3	GameStarted	{"streamId":"tournament:n7wrjyhqxappcuzx","version":3,"type":"GameStarted","schema":1,"at":"2027-01-04T04:15:02.636Z","actor":"@cli:test","commandId":"2478d0e7dda25493c038f951","data":{"game":2,"black":"bob","white":"alice","matchId":"mwxdmatptuxvk6oq"},"prevHash":"ccd6b2f12bd3aa0a0eda189749913d3476c7d7286e94a52b1046df27b486a28c"}	\\xd23293f97a5d1000feb199454938b05477a5320e8964f3fb67e471c989d9a966
1	27	mwxdmatptuxvk6oq	1	MatchCreated	{"streamId":"mwxdmatptuxvk6oq","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:15:02.636Z","actor":"@cli:test","commandId":"2478d0e7dda25493c038f951","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"alice"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"n7wrjyhqxappcuzx","game":"2"}},"maxIllegalMoves":null},"prevHash":null}	\\xa94b33f7a300b1025ed8461e56ec9662b780fea96caf0d76ba262156ebb415fe
1	28	mwxdmatptuxvk6oq	2	DiscPlaced	{"streamId":"mwxdmatptuxvk6oq","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:02.636Z","actor":"@cli:test","commandId":"2478d0e7dda25493c038f951","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"980204e2cf5c1bcef0f47c3fb4e58e89b1d75079506dcf5587aba9344850751f"}	\\x726b0155a309108d58c12429bf1f56dcc5c168ace6002be843d7783bfbbcc1e0
1	29	mwxdmatptuxvk6oq	3	DiscPlaced	{"streamId":"mwxdmatptuxvk6oq","version":3,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:02.636Z","actor":"@cli:test","commandId":"2478d0e7dda25493c038f951","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"e3e075d7c026433a083c40863b7f2fd7235560c02e27d2db6b37b73b7443984a"}	\\x62cf0a79ca0e961b0714a49337e9495a8f5644546fa4f6ff46da5682e70ab94d
1	30	smrxpu3urmukebnh	4	PlayerResigned	{"streamId":"smrxpu3urmukebnh","version":4,"type":"PlayerResigned","schema":1,"at":"2027-01-04T04:15:02.637Z","actor":"alice","commandId":"c4","data":{"mark":"B"},"prevHash":"dfd1a42013329f624700254ea7af96ad7b9a16420490c2ffcae8b4ac997a8786"}	\\x9323fbc5f97e6d67c34d6b47454c067b77e5b60fa88f9990be222a8c4355722d
1	31	smrxpu3urmukebnh	5	MatchEnded	{"streamId":"smrxpu3urmukebnh","version":5,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:15:02.637Z","actor":"alice","commandId":"c4","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"c186459a26de6e6ea4d49a8929412e37ce3101fdc60f121f6f60fba164cdf34a"}	\\x07fca6c76782297a1067f34e5473430b9aa3ede915d81e85483c080c8bc3b7e9
1	32	mwxdmatptuxvk6oq	4	MatchEnded	{"streamId":"mwxdmatptuxvk6oq","version":4,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:15:02.637Z","actor":"@cli:test","commandId":"1b7c21ce69ed8ec828443a37","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}},"prevHash":"f3fdeb24d155d06a691833afd0dd218fe74bfef8b00f91f472caa92af1fd032c"}	\\xbd98ce514f3359aa21ea893169c5189fc6dd5fe22b1f84c9e3706c28c3c70afd
1	33	tournament:n7wrjyhqxappcuzx	4	GameEnded	{"streamId":"tournament:n7wrjyhqxappcuzx","version":4,"type":"GameEnded","schema":1,"at":"2027-01-04T04:15:02.638Z","actor":"@cli:test","commandId":"a96f6166ddedee7399e9b4ef","data":{"game":1,"black":"alice","white":"bob","matchId":"smrxpu3urmukebnh","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"]},"prevHash":"47385cae4fff1c88d6892c4c9ef34241b564638d409b03b967c7c149a1977a8c"}	\\xebb4702eefaddd02c4df9b72f0bd064e8328602282c67372d8d02395ffbd6b06
1	34	tournament:n7wrjyhqxappcuzx	5	GameVoided	{"streamId":"tournament:n7wrjyhqxappcuzx","version":5,"type":"GameVoided","schema":1,"at":"2027-01-04T04:15:02.639Z","actor":"@cli:test","commandId":"ee6b393b2a4c338efb221d8e","data":{"game":2,"matchId":"mwxdmatptuxvk6oq"},"prevHash":"5badc67c30ceefe4092b00939cabe142b246f908111e655e7e9f83629aea9cf8"}	\\x34032c635ef340a5fbd29a0134dde6cd00260a5d56e00e3437b61f1221d202ff
1	35	tournament:n7wrjyhqxappcuzx	6	TournamentEnded	{"streamId":"tournament:n7wrjyhqxappcuzx","version":6,"type":"TournamentEnded","schema":1,"at":"2027-01-04T04:15:02.639Z","actor":"@cli:test","commandId":"e21fddb17e781880f60e3819","data":{"reason":"cancelled","verdict":null},"prevHash":"bb7770ccb11be01221d36bc76c278769de73edd2dc48794533c35b5c472877af"}	\\xe9a02a4f534f2dbaedc4f4d396e2a14a411521adf37b66f762f9e3aac95548f9
1	36	seek:exhozxf4dsrtfg72	1	SeekPosted	{"streamId":"seek:exhozxf4dsrtfg72","version":1,"type":"SeekPosted","schema":1,"at":"2027-01-04T04:15:02.646Z","actor":"bob","commandId":"c5","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2027-01-04T04:25:02.646Z"},"prevHash":null}	\\xb408d6da52a080aea780c940c69a3c2480c32a59e48b42e7c3ccc827de0b2940
1	37	seek:exhozxf4dsrtfg72	2	SeekClosed	{"streamId":"seek:exhozxf4dsrtfg72","version":2,"type":"SeekClosed","schema":1,"at":"2027-01-04T04:15:02.646Z","actor":"bob","commandId":"c5","data":{"status":"matched","matchId":"exhozxf4dsrtfg72"},"prevHash":"c21ac492362e645244596ac27c731e93c05c7658c5fd0a394021b49559792cc3"}	\\xa2a810510842dd428fc77ce469dc1fd7bc00bdd7890bbffc6c9cd9c4c9a6cdd8
1	38	exhozxf4dsrtfg72	1	MatchCreated	{"streamId":"exhozxf4dsrtfg72","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:15:02.646Z","actor":"bob","commandId":"c5","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}	\\x8b07aecb1dc4523beec83552d44d6893ff2d511457fac1c6314fc6574e3287ca
0	43	pabs4kqdt3udzcmc	1	MatchCreated	{"streamId":"pabs4kqdt3udzcmc","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:15:02.647Z","actor":"@cli:test","commandId":"db47e488fbd83ec6be917022","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x38d147b62e46814d09403c4e71838687fb6f205d02748a5155aa29a5f43c27b9
0	44	tlqi45ufvugqmnl4	1	MatchCreated	{"streamId":"tlqi45ufvugqmnl4","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:15:03.359Z","actor":"@cli:test","commandId":"b002e4600cf55ad3488585fe","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x975c98d728c151461ceb9f8f028f9c70fa6caaf39a512c76413b48cf337608b5
0	45	syk37cnp5z77tvoc	1	MatchCreated	{"streamId":"syk37cnp5z77tvoc","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:15:03.360Z","actor":"@cli:test","commandId":"9660c73880109de38f4b2f99","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x76d9c7fe72887324c13c1712ca97d95c5ce00685ab105246e5f303e7c59fdb6b
0	46	tlqi45ufvugqmnl4	2	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.366Z","actor":"greedy","commandId":"tlqi45ufvugqmnl4:0","data":{"mark":"B","row":3,"col":2,"flipped":[[2,2]],"chargedMs":2},"prevHash":"8f34133df2685c848ff04f59c8e32315afca80388fa3a2971536bec3fcefff3b"}	\\x72db4407d7a9bdebd07f366125a09899ce3cbb174119189dcf71c1a8ad2b7fa2
0	47	tlqi45ufvugqmnl4	3	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":3,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.369Z","actor":"random","commandId":"tlqi45ufvugqmnl4:1","data":{"mark":"W","row":1,"col":3,"flipped":[[1,2]],"chargedMs":2},"prevHash":"318a362626a4fed0e8c690adee5deb3adb9e5b4eacbef988619f9826b2501ae3"}	\\x5fe642dc8e2e52e8a52074a3244157fcd9a965d3e5b29fc1264a01ff4e82602e
0	48	tlqi45ufvugqmnl4	4	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":4,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.371Z","actor":"greedy","commandId":"tlqi45ufvugqmnl4:2","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":1},"prevHash":"2d7b6b3db6126a41ac1585965352541774c217de3b410297cb94a7a0ebeb2708"}	\\xa706e39dd2be65368cbee97126845478fba055c7774b014ff62ce5c901335cf4
0	49	tlqi45ufvugqmnl4	5	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":5,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.373Z","actor":"random","commandId":"tlqi45ufvugqmnl4:3","data":{"mark":"W","row":3,"col":1,"flipped":[[2,2]],"chargedMs":0},"prevHash":"3a0bddd816a2a4b31e88c5930068e2e6c15241b2cb45c99fa5067d8a5d153af2"}	\\x1583bec8505f45001d7b629ca85478c4ebbfa03a50edd4c1d8a106c88e118f0c
0	50	tlqi45ufvugqmnl4	6	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":6,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.374Z","actor":"greedy","commandId":"tlqi45ufvugqmnl4:4","data":{"mark":"B","row":2,"col":3,"flipped":[[1,2],[2,2]],"chargedMs":1},"prevHash":"439e4c300e89a9e71f9dbc2e6f03b842d6393373e467007f8417b2ad93b91be6"}	\\x9e3819a06628e8b3e47c3570137ec585a8d0460498d4b3d499ef2e8ddb5783e3
0	51	tlqi45ufvugqmnl4	7	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":7,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.375Z","actor":"random","commandId":"tlqi45ufvugqmnl4:5","data":{"mark":"W","row":3,"col":3,"flipped":[[2,3],[3,2]],"chargedMs":0},"prevHash":"3573cd379da77f6cab1dd008cbceef320fbe4ebb97c6067a9b6adeb993418332"}	\\x877f30e83a0482b8416c7f3236518a19db9b70b99c8eaaf073845ba61bc72e26
0	52	tlqi45ufvugqmnl4	8	TurnSkipped	{"streamId":"tlqi45ufvugqmnl4","version":8,"type":"TurnSkipped","schema":1,"at":"2027-01-04T04:15:03.375Z","actor":"random","commandId":"tlqi45ufvugqmnl4:5","data":{"mark":"B"},"prevHash":"970c73ea07aee99c8dc831ab3ca6fde976e2cbfbb7bf71a7ea55bcd2dcc08734"}	\\x4a1707f7303aeddd6ba01303e5a4db0f7b139fc68b0cfc688f71bc415942118d
0	53	tlqi45ufvugqmnl4	9	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":9,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.376Z","actor":"random","commandId":"tlqi45ufvugqmnl4:6","data":{"mark":"W","row":1,"col":0,"flipped":[[1,1],[1,2],[2,1]],"chargedMs":0},"prevHash":"a99bc9c4430244f16380077d69a75307262345268993f78a708ac3d7361337ea"}	\\xb6279aa6f4cebbc6f9f0be6e81a0344d0d4c4f58bce0877c7c210e70c40a24a4
0	54	tlqi45ufvugqmnl4	10	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":10,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.380Z","actor":"greedy","commandId":"tlqi45ufvugqmnl4:7","data":{"mark":"B","row":0,"col":0,"flipped":[[1,1]],"chargedMs":1},"prevHash":"fb7c45527787c10de5576e90dc6a0b96910e25227cac18baad6f2bcf0bde6c32"}	\\x61c45b87e60a7e971c203e6460cc6080f45d380ff185b12e9af94cd80dd4e953
0	55	tlqi45ufvugqmnl4	11	TurnSkipped	{"streamId":"tlqi45ufvugqmnl4","version":11,"type":"TurnSkipped","schema":1,"at":"2027-01-04T04:15:03.380Z","actor":"greedy","commandId":"tlqi45ufvugqmnl4:7","data":{"mark":"W"},"prevHash":"c96f331d38ae65b07690ab0dee98f67e954a8eee2c374eb604361d003e8a3383"}	\\x17fd187b248ec71df9f0941807d56e10322058156aa0de7ee71313db8af980d6
0	56	tlqi45ufvugqmnl4	12	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":12,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.382Z","actor":"greedy","commandId":"tlqi45ufvugqmnl4:8","data":{"mark":"B","row":2,"col":0,"flipped":[[1,0],[2,1]],"chargedMs":1},"prevHash":"afae66d554621ed376a5e5d387d1e5a63e52e85389c9366172c2efb29c469e4e"}	\\x93d5baccfc25ce380845a409d4be02dc867ecee2708b8065dee8c48aed962efb
0	57	tlqi45ufvugqmnl4	13	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":13,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.383Z","actor":"random","commandId":"tlqi45ufvugqmnl4:9","data":{"mark":"W","row":3,"col":0,"flipped":[[2,1]],"chargedMs":1},"prevHash":"6301da81f3c68e814681fa457dff3f9563360137b0bdecbf5e2338172bd33e21"}	\\xd2c8ed05598dea5e91545737d5404a1a395f26fa3f8669e2d42dce7db52f4c92
0	58	tlqi45ufvugqmnl4	14	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":14,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.385Z","actor":"greedy","commandId":"tlqi45ufvugqmnl4:10","data":{"mark":"B","row":0,"col":2,"flipped":[[1,2]],"chargedMs":1},"prevHash":"7d3879016d29dc68732027aec6a15b95d31503da79cba6623393a5c54e11c676"}	\\x0e9188d0d53aed93f6d509412779b3135f0457ddbadffa2fae81621769112d84
0	59	tlqi45ufvugqmnl4	15	DiscPlaced	{"streamId":"tlqi45ufvugqmnl4","version":15,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:03.386Z","actor":"random","commandId":"tlqi45ufvugqmnl4:11","data":{"mark":"W","row":0,"col":3,"flipped":[[1,2]],"chargedMs":1},"prevHash":"574eade08e8bb883c77c3a92e1b4241f532d14609b8e54d302561acf7d64291d"}	\\xa8d347cac3f93fd7b125f791b428015da006c99b93b9b174c922cdb8ebefdc31
0	60	tlqi45ufvugqmnl4	16	MatchEnded	{"streamId":"tlqi45ufvugqmnl4","version":16,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:15:03.386Z","actor":"random","commandId":"tlqi45ufvugqmnl4:11","data":{"winner":"random","winnerMark":"W","reason":"completed","pieceCounts":{"B":7,"W":9}},"prevHash":"4a020a8fba82051b1f920ea93c6b3250998a6927d14b4fb5213743a4fc33fde4"}	\\x12a6c4a832f5a5d7282e375cf45704a3b5bd8ddc3bbcd0260bbfc6d4e3a9518a
\.
COPY public.heads (partition, "position", log_hash) FROM stdin;
1	38	\\x8b07aecb1dc4523beec83552d44d6893ff2d511457fac1c6314fc6574e3287ca
0	62	\\x935332e99281a3bf9f73d581e2ca93ded0283f25373423578daa32a6acf67189
\.
COPY public.heartbeats (service, partition, beat_at) FROM stdin;
projector	0	1799036105277
projector	1	1799036105277
bot	0	1799036105322
bot	1	1799036105322
command	0	1799036105747
command	1	1799036105747
\.
COPY public.instances (service, instance_id, seen_at, address) FROM stdin;
\.
COPY public.left_out_streams (stream_id) FROM stdin;
\.
COPY public.matches (match_id, partition, black, white, size, origin, created_at, version, turn_number, black_discs, white_discs, winner_mark, reason, ended_at, annulled, board, date, event, folded_names, tournament_id, both_moved, black_version, white_version) FROM stdin;
importedgame	0	imported:Zoë	imported:=Ben	4	import	1799036102606	4	1	3	0	B	completed	1799036102606	f	BBB./..../..../....	\N	\N	zoe =ben	\N	f	\N	\N
xewfkvqbiyjxxlrj	0	alice	bob	8	operator	1799036102608	3	0	2	2	W	forfeit	1799036102614	f	......../......../......../...WB.../...BW.../......../......../........	\N	\N	\N	\N	f	\N	\N
iqzbsp323ze4pvxd	0	alice	bob	4	tournament	1799036102617	5	3	3	3	W	resignation	1799036102618	f	WB../.WB./.BW./....	\N	\N	\N	apcgvt3forp5eycn	f	\N	\N
pabs4kqdt3udzcmc	0	alice	greedy	4	operator	1799036102647	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	\N	\N	\N	\N	f	\N	\N
zw6xiieezeujslfp	1	alice	bob	8	operator	1799036102607	2	0	2	2	\N	aborted	1799036102607	f	......../......../......../...WB.../...BW.../......../......../........	\N	\N	\N	\N	f	\N	\N
3ap7kzw3bsuhfdrv	1	alice	bob	8	operator	1799036102608	5	2	4	1	W	resignation	1799036102609	t	......../......../......../...WB.../...BBB../......../......../........	\N	\N	\N	\N	f	\N	\N
smrxpu3urmukebnh	1	alice	bob	4	tournament	1799036102635	5	3	3	3	W	resignation	1799036102637	f	WB../.WB./.BW./....	\N	\N	\N	n7wrjyhqxappcuzx	f	\N	\N
mwxdmatptuxvk6oq	1	bob	alice	4	tournament	1799036102636	4	2	3	3	\N	aborted	1799036102637	f	WB../.WB./.BW./....	\N	\N	\N	n7wrjyhqxappcuzx	f	\N	\N
exhozxf4dsrtfg72	1	bob	random	4	seek	1799036102646	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	\N	\N	\N	\N	f	\N	\N
tlqi45ufvugqmnl4	0	greedy	random	4	operator	1799036103359	16	12	7	9	W	completed	1799036103386	f	BBBW/BBWW/BWBW/WWWW	\N	\N	\N	\N	t	\N	\N
syk37cnp5z77tvoc	0	alice	bob	8	operator	1799036103360	2	0	2	2	W	timeout	1799036105750	f	......../......../......../...WB.../...BW.../......../......../........	\N	\N	\N	\N	f	\N	\N
\.
COPY public.meta (name, value) FROM stdin;
log_id	b8fdc98d07c9ea7a4dde7fdbd1e939b7
partitions	2
fingerprint	97eaf41a21aa06fcbc331af1cda9a11047f9d5ca6a12be8fc9f18ed72d166c0a
server:7726801197862628512/00000001/16384/16404	
closed epoch:1	
epoch	d3d047bb92930c1b
restored at	1799036102451
checkpoint_public_key	41f74d5a0cb71631f2905da405e5674c44f041eb8788388f86495c0a28b256ea
\.
COPY public.note_usage (agent_id, size) FROM stdin;
alice	18
\.
COPY public.notes (match_id, agent_id, turn_number, note_id, place, noted_at, public, numbers, fault_kind, fatal, size, dropped, fault_details, text) FROM stdin;
xewfkvqbiyjxxlrj	alice	0	note:16422ed775c7e139db50223d	0	1799036103350	f	{"eval":1.5}	\N	f	18	\N	\N	A corner, if I can
\.
COPY public.outages (ended_at, began_at, service) FROM stdin;
1799036102773	1799036102083	projector
\.
COPY public.presence (agent_id, channel, seen_at) FROM stdin;
\.
COPY public.program_ids (key, agent_id) FROM stdin;
\.
COPY public.program_setups (tournament_id, options, linked) FROM stdin;
\.
COPY public.programs (tournament_id, agent_id, details, sources) FROM stdin;
\.
COPY public.rating_samples (tournament_id, agent_id, version, period, sampled_at, rating, margin) FROM stdin;
\.
COPY public.receipts (agent_id, command_id, match_id, code, message, turn_number, result, entered_at, sent) FROM stdin;
@setup	register:classic	\N	\N	\N	\N	\N	1799036102090	{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}
@setup	register:greedy	\N	\N	\N	\N	\N	1799036102090	{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}
@setup	register:master	\N	\N	\N	\N	\N	1799036102090	{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}
@setup	register:positional	\N	\N	\N	\N	\N	1799036102090	{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}
@setup	register:random	\N	\N	\N	\N	\N	1799036102090	{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}
@cli:operator	9fdb4832721baa30faceb987	\N	\N	\N	\N	\N	1799036102436	{"commandId":"9fdb4832721baa30faceb987","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"recordRestore","restored":{"epoch":"d3d047bb92930c1b","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}}}}
@cli:operator	0088979f9bcbb367fe31d8ec	\N	\N	\N	\N	\N	1799036102447	{"commandId":"0088979f9bcbb367fe31d8ec","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"random"}}
@cli:operator	42e82a8836933a2c58609c4f	\N	\N	\N	\N	\N	1799036102447	{"commandId":"42e82a8836933a2c58609c4f","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"greedy"}}
@cli:operator	46c0b190861d0a9a5c2bf5df	\N	\N	\N	\N	\N	1799036102447	{"commandId":"46c0b190861d0a9a5c2bf5df","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"positional"}}
@cli:operator	855db1ce9859a1119b5243fe	\N	\N	\N	\N	\N	1799036102447	{"commandId":"855db1ce9859a1119b5243fe","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"classic"}}
@cli:operator	ebf4707b8d51f1c175e4528e	\N	\N	\N	\N	\N	1799036102447	{"commandId":"ebf4707b8d51f1c175e4528e","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"master"}}
@cli:test	1a98461a6b1e535ec65c3a32	\N	\N	\N	\N	\N	1799036102571	{"commandId":"1a98461a6b1e535ec65c3a32","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}
@cli:test	c5ddf802585c2616ee691a90	\N	\N	\N	\N	\N	1799036102584	{"commandId":"c5ddf802585c2616ee691a90","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}
@cli:test	88b09c7b952f320fc07864d6	\N	\N	\N	\N	\N	1799036102586	{"commandId":"88b09c7b952f320fc07864d6","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}
gone	ebdaf8cfa23dec9970efbd1a	\N	\N	\N	\N	\N	1799036102586	{"commandId":"ebdaf8cfa23dec9970efbd1a","agentId":"gone","matchId":null,"turnNumber":null,"action":{"type":"setSigningKey","agentId":"gone","key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"}}
@cli:test	c46692d8ba1c6aa0df974e2b	\N	\N	\N	\N	\N	1799036102592	{"commandId":"c46692d8ba1c6aa0df974e2b","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"resetSigningKey","agentId":"gone","reason":"The key was lost"}}
@cli:test	e93aa1486e4dbb7bf9861d1a	\N	\N	\N	\N	\N	1799036102596	{"commandId":"e93aa1486e4dbb7bf9861d1a","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"showToken","agentId":"gone"}}
@cli:test	05c8dd21087fb4dbdc4f49bb	\N	\N	\N	\N	\N	1799036102597	{"commandId":"05c8dd21087fb4dbdc4f49bb","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"openInbox","agentId":"gone"}}
@cli:test	9ba09fda679a720c60d45b00	\N	\N	\N	\N	\N	1799036102597	{"commandId":"9ba09fda679a720c60d45b00","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}
@cli:test	eb48708c0b9f5a39f3f0d5fb	\N	\N	\N	\N	\N	1799036102599	{"commandId":"eb48708c0b9f5a39f3f0d5fb","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}
@cli:test	5eb7b82f4f03500cf14fb291	\N	\N	\N	\N	\N	1799036102600	{"commandId":"5eb7b82f4f03500cf14fb291","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"issueInvitation","invitationId":"1111111111111111111111111111111111111111111111111111111111111111","uses":2,"days":7}}
@cli:test	8e040641ec66a2fd2382217c	\N	\N	\N	\N	\N	1799036102600	{"commandId":"8e040641ec66a2fd2382217c","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"useInvitation","invitationId":"1111111111111111111111111111111111111111111111111111111111111111","agentId":"invited"}}
@cli:test	9e34a27a1ccd1611d762f1f6	\N	\N	\N	\N	\N	1799036102601	{"commandId":"9e34a27a1ccd1611d762f1f6","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"withdrawInvitation","invitationId":"1111111111111111111111111111111111111111111111111111111111111111"}}
invited	3422869da60e3ea0efe298fd	\N	\N	\N	\N	\N	1799036102601	{"commandId":"3422869da60e3ea0efe298fd","agentId":"invited","matchId":null,"turnNumber":null,"action":{"type":"signOut","expiresAt":"2026-01-01T00:00:00.000Z"}}
@cli:test	6d95958713ee00d923b87f79	importedgame	\N	\N	1	{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}	1799036102606	{"commandId":"6d95958713ee00d923b87f79","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}
@cli:test	e394a55c2004c3aa0fadd355	zw6xiieezeujslfp	\N	\N	0	\N	1799036102606	{"commandId":"e394a55c2004c3aa0fadd355","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}
@cli:test	3c6963f767f9c2383ae5328a	zw6xiieezeujslfp	\N	\N	0	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}	1799036102607	{"commandId":"3c6963f767f9c2383ae5328a","agentId":"@cli:test","matchId":"zw6xiieezeujslfp","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:test	fca1b0594e83ed69f1b8aca7	3ap7kzw3bsuhfdrv	\N	\N	1	\N	1799036102608	{"commandId":"fca1b0594e83ed69f1b8aca7","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}
@cli:test	4cbcf514cebbe9855c6e6d37	xewfkvqbiyjxxlrj	\N	\N	0	\N	1799036102608	{"commandId":"4cbcf514cebbe9855c6e6d37","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}
alice	c1	3ap7kzw3bsuhfdrv	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1799036102609	{"commandId": "c1", "agentId": "alice", "matchId": "3ap7kzw3bsuhfdrv", "turnNumber": null, "action": {"type": "resign"}}
@cli:test	ca570e099cf087bc14f2e6c1	3ap7kzw3bsuhfdrv	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1799036102609	{"commandId":"ca570e099cf087bc14f2e6c1","agentId":"@cli:test","matchId":"3ap7kzw3bsuhfdrv","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}
alice	c2	xewfkvqbiyjxxlrj	no_flips	A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.	0	{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}	1799036102611	{"commandId": "c2", "agentId": "alice", "matchId": "xewfkvqbiyjxxlrj", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}
@cli:test	b9dcf1c3255cb5788c07ca00	lostinarestore	\N	\N	\N	\N	1799036102615	{"commandId":"b9dcf1c3255cb5788c07ca00","agentId":"@cli:test","matchId":"lostinarestore","turnNumber":null,"action":{"type":"retireMatch","result":null}}
@cli:test	07f10c72f4b3d4dc2b456001	\N	\N	\N	\N	\N	1799036102615	{"commandId":"07f10c72f4b3d4dc2b456001","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null}}}
@cli:test	efce437b2a5bb7b95e35cbc7	\N	\N	\N	\N	\N	1799036102616	{"commandId":"efce437b2a5bb7b95e35cbc7","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"setPrograms","tournamentId":"apcgvt3forp5eycn","digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}}}
@cli:test	11b4982a8dbdc711f54eacaa	iqzbsp323ze4pvxd	\N	\N	2	\N	1799036102617	{"commandId":"11b4982a8dbdc711f54eacaa","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"apcgvt3forp5eycn","game":1,"black":"alice","white":"bob"}}
alice	c3	iqzbsp323ze4pvxd	\N	\N	3	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}	1799036102618	{"commandId": "c3", "agentId": "alice", "matchId": "iqzbsp323ze4pvxd", "turnNumber": null, "action": {"type": "resign"}}
@cli:test	cdb1c0c998bcca8ea75fd2ab	\N	\N	\N	\N	\N	1799036102618	{"commandId":"cdb1c0c998bcca8ea75fd2ab","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"apcgvt3forp5eycn","game":1,"matchId":"iqzbsp323ze4pvxd"}}
@cli:test	63c6905641b32b97df8acd2d	\N	\N	\N	\N	\N	1799036102620	{"commandId":"63c6905641b32b97df8acd2d","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rerunEntrant","tournamentId":"apcgvt3forp5eycn","agentId":"alice"}}
@cli:test	9afd3155a2d5e90e38014df6	\N	\N	\N	\N	\N	1799036102620	{"commandId":"9afd3155a2d5e90e38014df6","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"apcgvt3forp5eycn"}}
@cli:test	40a12b727784eed49c124b93	\N	\N	\N	\N	\N	1799036102621	{"commandId":"40a12b727784eed49c124b93","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":[],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null,"season":{"closesAt":null,"lateUntil":null,"entriesPerDay":50}}}}
bob	6b153784c52984681f604fa3aa297e50da196109c29dd27a8f794c7d512c7c70	\N	\N	\N	\N	\N	1799036102628	{"commandId":"6b153784c52984681f604fa3aa297e50da196109c29dd27a8f794c7d512c7c70","agentId":"bob","matchId":null,"turnNumber":null,"action":{"type":"submitEntry","tournamentId":"s3jojiug3qq6buye","entryId":"4i4zp6iy4g4is32v","digest":"f5b2b1850cabd8fbb4c0a81e29148d99be49f360a4f943ca4a04c2f17625981c"}}
@cli:test	687e9780c89fde12e01d0025	\N	\N	\N	\N	\N	1799036102630	{"commandId":"687e9780c89fde12e01d0025","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"judgeEntry","tournamentId":"s3jojiug3qq6buye","agentId":"bob","version":1,"buildFailed":true}}
@cli:test	561ed82e8705b8c468ba0a23	\N	\N	\N	\N	\N	1799036102632	{"commandId":"561ed82e8705b8c468ba0a23","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"closeSeason","tournamentId":"s3jojiug3qq6buye"}}
@cli:test	25b9a7c225dbdfdd57bef667	\N	\N	\N	\N	\N	1799036102632	{"commandId":"25b9a7c225dbdfdd57bef667","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}
@cli:test	9d167430ffeaaead58aef93c	\N	\N	\N	\N	\N	1799036102633	{"commandId":"9d167430ffeaaead58aef93c","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"disqualifyEntrant","tournamentId":"okmp56rhyvpgt5y5","agentId":"alice","reason":"Not her own work"}}
@cli:test	41ef4d9689963248f7662c57	\N	\N	\N	\N	\N	1799036102634	{"commandId":"41ef4d9689963248f7662c57","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"okmp56rhyvpgt5y5"}}
@cli:test	53085e522a3cfbd7483b29d4	\N	\N	\N	\N	\N	1799036102634	{"commandId":"53085e522a3cfbd7483b29d4","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"finalizeTournament","tournamentId":"okmp56rhyvpgt5y5","reason":"No appeal came"}}
@cli:test	4c1e5355d43bb1e974f81f3e	\N	\N	\N	\N	\N	1799036102635	{"commandId":"4c1e5355d43bb1e974f81f3e","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}
@cli:test	6b36024a6b4aa251cf3e0981	smrxpu3urmukebnh	\N	\N	2	\N	1799036102635	{"commandId":"6b36024a6b4aa251cf3e0981","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"n7wrjyhqxappcuzx","game":1,"black":"alice","white":"bob"}}
@cli:test	2478d0e7dda25493c038f951	mwxdmatptuxvk6oq	\N	\N	2	\N	1799036102636	{"commandId":"2478d0e7dda25493c038f951","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"n7wrjyhqxappcuzx","game":2,"black":"bob","white":"alice"}}
alice	c4	smrxpu3urmukebnh	\N	\N	3	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}	1799036102636	{"commandId": "c4", "agentId": "alice", "matchId": "smrxpu3urmukebnh", "turnNumber": null, "action": {"type": "resign"}}
@cli:test	1b7c21ce69ed8ec828443a37	mwxdmatptuxvk6oq	\N	\N	2	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}}	1799036102637	{"commandId":"1b7c21ce69ed8ec828443a37","agentId":"@cli:test","matchId":"mwxdmatptuxvk6oq","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:test	a96f6166ddedee7399e9b4ef	\N	\N	\N	\N	\N	1799036102637	{"commandId":"a96f6166ddedee7399e9b4ef","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"n7wrjyhqxappcuzx","game":1,"matchId":"smrxpu3urmukebnh"}}
@cli:test	ee6b393b2a4c338efb221d8e	\N	\N	\N	\N	\N	1799036102639	{"commandId":"ee6b393b2a4c338efb221d8e","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"n7wrjyhqxappcuzx","game":2,"matchId":"mwxdmatptuxvk6oq"}}
alice	75b90a1627902caa9d48121fd4660cfbd9909d60c36ce5548f593907502b2bcb	\N	\N	\N	\N	\N	1799036102622	{"commandId":"75b90a1627902caa9d48121fd4660cfbd9909d60c36ce5548f593907502b2bcb","agentId":"alice","matchId":null,"turnNumber":null,"action":{"type":"submitEntry","tournamentId":"s3jojiug3qq6buye","entryId":"lmynhzdovm2imixp","digest":"f5b2b1850cabd8fbb4c0a81e29148d99be49f360a4f943ca4a04c2f17625981c"}}
@cli:test	7cf3bbcdb66903dd31cb6358	\N	\N	\N	\N	\N	1799036102625	{"commandId":"7cf3bbcdb66903dd31cb6358","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startQualifying","tournamentId":"s3jojiug3qq6buye","agentId":"alice","version":1,"openings":[],"takesOpenings":true}}
@cli:test	f96fad163a04b6b3dcef57a9	\N	\N	\N	\N	\N	1799036102627	{"commandId":"f96fad163a04b6b3dcef57a9","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"judgeEntry","tournamentId":"s3jojiug3qq6buye","agentId":"alice","version":1,"buildFailed":false}}
@clock	syk37cnp5z77tvoc:0	syk37cnp5z77tvoc	\N	\N	0	{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}	1799036105027	{"commandId":"syk37cnp5z77tvoc:0","agentId":"@clock","matchId":"syk37cnp5z77tvoc","turnNumber":0,"action":{"type":"timeOut"}}
alice	first	pabs4kqdt3udzcmc	\N	\N	1	\N	1799036106264	{"commandId": "first", "agentId": "alice", "matchId": "pabs4kqdt3udzcmc", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}
@cli:test	e21fddb17e781880f60e3819	\N	\N	\N	\N	\N	1799036102639	{"commandId":"e21fddb17e781880f60e3819","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"n7wrjyhqxappcuzx"}}
bob	c5	exhozxf4dsrtfg72	\N	\N	0	\N	1799036102640	{"commandId": "c5", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}
@cli:test	db47e488fbd83ec6be917022	pabs4kqdt3udzcmc	\N	\N	0	\N	1799036102647	{"commandId":"db47e488fbd83ec6be917022","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}
@cli:test	b002e4600cf55ad3488585fe	tlqi45ufvugqmnl4	\N	\N	0	\N	1799036103359	{"commandId":"b002e4600cf55ad3488585fe","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}
@cli:test	9660c73880109de38f4b2f99	syk37cnp5z77tvoc	\N	\N	0	\N	1799036103360	{"commandId":"9660c73880109de38f4b2f99","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}
greedy	tlqi45ufvugqmnl4:0	tlqi45ufvugqmnl4	\N	\N	1	\N	1799036103365	{"commandId":"tlqi45ufvugqmnl4:0","agentId":"greedy","matchId":"tlqi45ufvugqmnl4","turnNumber":0,"action":{"type":"move","row":3,"col":2}}
random	tlqi45ufvugqmnl4:1	tlqi45ufvugqmnl4	\N	\N	2	\N	1799036103369	{"commandId":"tlqi45ufvugqmnl4:1","agentId":"random","matchId":"tlqi45ufvugqmnl4","turnNumber":1,"action":{"type":"move","row":1,"col":3}}
greedy	tlqi45ufvugqmnl4:2	tlqi45ufvugqmnl4	\N	\N	3	\N	1799036103371	{"commandId":"tlqi45ufvugqmnl4:2","agentId":"greedy","matchId":"tlqi45ufvugqmnl4","turnNumber":2,"action":{"type":"move","row":0,"col":1}}
random	tlqi45ufvugqmnl4:3	tlqi45ufvugqmnl4	\N	\N	4	\N	1799036103372	{"commandId":"tlqi45ufvugqmnl4:3","agentId":"random","matchId":"tlqi45ufvugqmnl4","turnNumber":3,"action":{"type":"move","row":3,"col":1}}
greedy	tlqi45ufvugqmnl4:4	tlqi45ufvugqmnl4	\N	\N	5	\N	1799036103374	{"commandId":"tlqi45ufvugqmnl4:4","agentId":"greedy","matchId":"tlqi45ufvugqmnl4","turnNumber":4,"action":{"type":"move","row":2,"col":3}}
random	tlqi45ufvugqmnl4:5	tlqi45ufvugqmnl4	\N	\N	6	\N	1799036103375	{"commandId":"tlqi45ufvugqmnl4:5","agentId":"random","matchId":"tlqi45ufvugqmnl4","turnNumber":5,"action":{"type":"move","row":3,"col":3}}
random	tlqi45ufvugqmnl4:6	tlqi45ufvugqmnl4	\N	\N	7	\N	1799036103376	{"commandId":"tlqi45ufvugqmnl4:6","agentId":"random","matchId":"tlqi45ufvugqmnl4","turnNumber":6,"action":{"type":"move","row":1,"col":0}}
greedy	tlqi45ufvugqmnl4:7	tlqi45ufvugqmnl4	\N	\N	8	\N	1799036103380	{"commandId":"tlqi45ufvugqmnl4:7","agentId":"greedy","matchId":"tlqi45ufvugqmnl4","turnNumber":7,"action":{"type":"move","row":0,"col":0}}
greedy	tlqi45ufvugqmnl4:8	tlqi45ufvugqmnl4	\N	\N	9	\N	1799036103382	{"commandId":"tlqi45ufvugqmnl4:8","agentId":"greedy","matchId":"tlqi45ufvugqmnl4","turnNumber":8,"action":{"type":"move","row":2,"col":0}}
random	tlqi45ufvugqmnl4:9	tlqi45ufvugqmnl4	\N	\N	10	\N	1799036103383	{"commandId":"tlqi45ufvugqmnl4:9","agentId":"random","matchId":"tlqi45ufvugqmnl4","turnNumber":9,"action":{"type":"move","row":3,"col":0}}
greedy	tlqi45ufvugqmnl4:10	tlqi45ufvugqmnl4	\N	\N	11	\N	1799036103385	{"commandId":"tlqi45ufvugqmnl4:10","agentId":"greedy","matchId":"tlqi45ufvugqmnl4","turnNumber":10,"action":{"type":"move","row":0,"col":2}}
random	tlqi45ufvugqmnl4:11	tlqi45ufvugqmnl4	\N	\N	12	{"winner":"random","winnerMark":"W","reason":"completed","pieceCounts":{"B":7,"W":9}}	1799036103386	{"commandId":"tlqi45ufvugqmnl4:11","agentId":"random","matchId":"tlqi45ufvugqmnl4","turnNumber":11,"action":{"type":"move","row":0,"col":3}}
\.
COPY public.refusals (source, reason, agent_id, number, refused_at, match_id, sample) FROM stdin;
\.
COPY public.roster_rows (roster_id, number, invitation_id, headings, cells) FROM stdin;
\.
COPY public.seeks (seek_id, agent_id, status) FROM stdin;
exhozxf4dsrtfg72	bob	matched
\.
COPY public.snapshots (stream_id, format, state) FROM stdin;
\.
COPY public.stalls (ended_at, began_at) FROM stdin;
\.
COPY public.tournaments (tournament_id, name, format, entrants, status, created_at) FROM stdin;
s3jojiug3qq6buye		roundRobin	2	running	1799036102621
okmp56rhyvpgt5y5		roundRobin	2	cancelled	1799036102633
apcgvt3forp5eycn		roundRobin	2	cancelled	1799036102616
n7wrjyhqxappcuzx		roundRobin	2	cancelled	1799036102635
\.
COPY public.tree_cursors (partition, "position") FROM stdin;
1	38
0	61
\.
COPY public.tree_hashes (level, number, hash) FROM stdin;
\.
COPY public.tree_leaves (number, stream_id, version, digest) FROM stdin;
0	agent:random	1	\\x150cfa74aff9f92ac7310bbf224fba86b97d4fb21ff1138f39da733f5aa8fbac
1	agent:classic	1	\\x0c8b953e5b00b5db48c5364865c6795b16d880b2565879f5766c9b20f31a0c27
2	agent:master	1	\\x4b37a42a0bfff164e7a34b04112cdd1ddf58d3676c0f1ee0d1b59ca55fe6ee92
3	log:restores	1	\\xf99b84593aa601c15999517b16878f2ed796267c7316246f5729f96040ee506e
4	agent:classic	2	\\x7dfbaf1179294be901f015bcd86890e795001fd03406cd25cb4e358d96a209cf
5	agent:master	2	\\x2e7bef2ab181faf9ed27bb1615921dac2eeae4e7b064d8198c98383a3e2251ea
6	agent:random	2	\\x760528abe97f19ba576dbfd4b9766d5e7d159e42f46b819c2bcaec8e59c8c793
7	agent:alice	1	\\x5eba9c37aac3ebd43927e8c62fbf854669270527cacd1ee20a25575f8a19eb1e
8	agent:bob	1	\\xeb1650b999a607fbafe17b6c641d4b48f5b56d658dd850868427bedd46baacca
9	agent:gone	1	\\xa79c713a6be22fa38ac0de0cbf1521f5c22349911ae0afd35b762524e2addde6
10	agent:gone	2	\\x71bfd053eabe8d42316e21a5c26fabedaff02d6560938c206ec31dfc4f00c24c
11	agent:gone	3	\\xae325d2fe8bd4742bfcba4cdc4d0513dff4ce80650aabd1c4f23a74fd70a55b2
12	agent:gone	4	\\x0aacade6a9f00b556527fec214e910b57539b244ec28ec00bee1f3b3d44e7b0d
13	agent:gone	5	\\x942f6bea113482d3db0811ec42c1d56eb26cd3675f9996277305c4330a9c9e32
14	agent:gone	6	\\xa1691c424a94cc1242c7c96302b3f790d1907be5224c965836c782cc22374d12
15	agent:gone	7	\\x71f3b01176fd45c7b6ede0aef15888dbab6c139a07c01256e147afaccf66b1c2
16	agent:invited	1	\\xb9003b9c538d9ca60fde38b3283ec4244b611129f036bee09b9858cb90f71fed
17	importedgame	4	\\x417ce364d140b7a59a60f793edfbb61eec1afcfa7f982665f471167a087f89b7
18	xewfkvqbiyjxxlrj	3	\\x9edcdd307d16f41cae4cf2768af3a24a5d3dd2c558cbf5eb04584d5a6cbbbd33
19	lostinarestore	1	\\x971dfd7ab285fbab82a42c07192f67d513364e3fbfb17f22aafbb98712462433
20	iqzbsp323ze4pvxd	5	\\xb138d690aec8dd20e6e0cbfb7fa43d5447cda1696fe79bdae8e2a2c7a0832db9
21	tournament:okmp56rhyvpgt5y5	3	\\x20bdb3cd6049920b63159440b2c2f1716ece0088a823e0f2dc88989a37853e36
22	tournament:okmp56rhyvpgt5y5	4	\\xf1a2fa3a14d889a87103c5a5a75db786b8b0f7a00042d1088f651c6d2cb395a2
23	agent:greedy	1	\\x8de495cbe2d4e8bb98eb91114cdc808e658c77a89d96fe9bc910518214b7c968
24	agent:positional	1	\\x4c735eb7cccd16d95a07eb6e43cd8a765c8b73c1c0f1ef29df7060fd02d0c4fd
25	agent:greedy	2	\\x70cfcca88bd4efc33440627f05fae40280a554e883cd0315ef80225dde74289f
26	agent:positional	2	\\x5044756f4b61a8a14f18c66f0310119940046adcaac19089ed6a35605788314c
27	zw6xiieezeujslfp	2	\\xe7087580ec73fdfde53aef100839b0c12c88c12a7f9118ffc82962c09a32fba8
28	3ap7kzw3bsuhfdrv	4	\\x96d765480a027b2b7ad91135bbeadbb416e7411b9f64124f5d853650af7074b1
29	3ap7kzw3bsuhfdrv	5	\\xbee6d6e25624fd5c9e0949eb6f9a2148c263243d7b15d9783d27519f5942c3d0
30	tournament:apcgvt3forp5eycn	6	\\x08f94c8ddb8ba882ef16c2804d8607e88f7338fc3b5d6b06d6ba8f3f1e27a2dc
31	smrxpu3urmukebnh	5	\\x5f7817e9e7cc26704405968e9f2c2c31f4a61b71086c6c3f4ec9e3545d200770
32	mwxdmatptuxvk6oq	4	\\xfe9b52c9de007fe2697e685b323849b9da2724cab5b78327e0bd0f7a75d5714e
33	tournament:n7wrjyhqxappcuzx	6	\\x145a4237aff4cc42caac53f1b4e715b3c084a64807f6f878060aa2bfc86f075b
34	tlqi45ufvugqmnl4	16	\\x8e12d12463c6253d7e31da9906fa37f23b2503ef110a3502c700291f50f39c8b
35	syk37cnp5z77tvoc	2	\\x207b87ba6e28e735d245b0e17075dd45f2ec00d836ebd52fe95fa2d004b61881
\.
COPY public.turns (match_id, partition, agent_id, turn_number, offered_at, allowance_ms, bank_ms) FROM stdin;
pabs4kqdt3udzcmc	0	alice	0	1799036102759	600000	600000
exhozxf4dsrtfg72	1	bob	0	1799036102759	600000	\N
\.
COPY public.uploads (tournament_id, entry_id, file, kind, build_log, content) FROM stdin;
s3jojiug3qq6buye	lmynhzdovm2imixp	bot.c	\N	\N	\\x696e74206d616b654d6f76653b
s3jojiug3qq6buye	4i4zp6iy4g4is32v	bot.c	\N	\N	\\x696e74206d616b654d6f76653b
\.
ALTER TABLE ONLY public.agents
    ADD CONSTRAINT agents_pkey PRIMARY KEY (agent_id);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.allowances
    ADD CONSTRAINT allowances_pkey PRIMARY KEY (agent_id, kind);
ALTER TABLE ONLY public.clocks
    ADD CONSTRAINT clocks_pkey PRIMARY KEY (process_id);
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
ALTER TABLE ONLY public.left_out_streams
    ADD CONSTRAINT left_out_streams_pkey PRIMARY KEY (stream_id);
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
ALTER TABLE ONLY public.presence
    ADD CONSTRAINT presence_pkey PRIMARY KEY (agent_id, channel);
ALTER TABLE ONLY public.program_ids
    ADD CONSTRAINT program_ids_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.program_setups
    ADD CONSTRAINT program_setups_pkey PRIMARY KEY (tournament_id);
ALTER TABLE ONLY public.programs
    ADD CONSTRAINT programs_pkey PRIMARY KEY (tournament_id, agent_id);
ALTER TABLE ONLY public.rating_samples
    ADD CONSTRAINT rating_samples_pkey PRIMARY KEY (tournament_id, agent_id, version, period);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (agent_id, command_id);
ALTER TABLE ONLY public.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (source, reason, agent_id, number);
ALTER TABLE ONLY public.roster_rows
    ADD CONSTRAINT roster_rows_pkey PRIMARY KEY (roster_id, number);
ALTER TABLE ONLY public.seeks
    ADD CONSTRAINT seeks_pkey PRIMARY KEY (seek_id);
ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (stream_id);
ALTER TABLE ONLY public.stalls
    ADD CONSTRAINT stalls_pkey PRIMARY KEY (ended_at, began_at);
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
ALTER TABLE ONLY public.uploads
    ADD CONSTRAINT uploads_pkey PRIMARY KEY (tournament_id, entry_id);
CREATE UNIQUE INDEX events_by_stream ON public.events USING btree (stream_id, version);
CREATE INDEX events_rulings ON public.events USING btree (stream_id, type, version) WHERE ((stream_id >= 'tournament:'::text) AND (type = ANY (ARRAY['EntrantDisqualified'::text, 'EntrantReset'::text, 'EntryAccepted'::text, 'TournamentEnded'::text, 'TournamentFinalized'::text])));
CREATE INDEX matches_annulled ON public.matches USING btree (origin) WHERE annulled;
CREATE INDEX matches_by_black ON public.matches USING btree (black, created_at, match_id);
CREATE INDEX matches_by_reason ON public.matches USING btree (reason, created_at, match_id);
CREATE INDEX matches_by_time ON public.matches USING btree (created_at, match_id);
CREATE INDEX matches_by_tournament ON public.matches USING btree (tournament_id, created_at, match_id) WHERE (tournament_id IS NOT NULL);
CREATE INDEX matches_by_white ON public.matches USING btree (white, created_at, match_id);
CREATE INDEX notes_by_agent ON public.notes USING btree (agent_id, noted_at);
CREATE UNIQUE INDEX program_ids_by_agent ON public.program_ids USING btree (agent_id);
CREATE INDEX receipts_by_match ON public.receipts USING btree (match_id);
CREATE INDEX receipts_by_time ON public.receipts USING btree (entered_at);
CREATE INDEX receipts_rejected ON public.receipts USING btree (match_id, code) WHERE (code IS NOT NULL);
CREATE INDEX seeks_by_status ON public.seeks USING btree (status, agent_id);
CREATE UNIQUE INDEX tree_leaves_by_stream ON public.tree_leaves USING btree (stream_id, version);
CREATE TRIGGER events_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
CREATE TRIGGER receipts_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.receipts FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
CREATE TRIGGER tree_hashes_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.tree_hashes FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
CREATE TRIGGER tree_leaves_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.tree_leaves FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
