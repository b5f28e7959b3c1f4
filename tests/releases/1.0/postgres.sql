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
random	house	f	1798185148431
classic	house	f	1798185148431
master	house	f	1798185148431
alice	player	f	1798185149376
bob	player	f	1798185149412
gone	player	t	1798185149420
greedy	house	f	1798185148431
positional	house	f	1798185148431
\.
COPY public.alembic_version (version_num) FROM stdin;
0001
\.
COPY public.cursors (partition, projected, published) FROM stdin;
0	13	13
1	30	30
\.
COPY public.events (partition, "position", stream_id, version, type, body, log_hash) FROM stdin;
0	1	agent:random	1	AgentRegistered	{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:28.431Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"4d4491853681c98e5fbcf84a529ff7ed"},"prevHash":null}	\\x99597b41bfecb4d2bd74e771e7c0d7f229c91161eea79b1bc1a0f582763762a8
0	2	agent:classic	1	AgentRegistered	{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:28.431Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"7f645086d74be92d9932f2dd8be76255"},"prevHash":null}	\\x48aa3dc6bd9e7ea170aa3054384e708e0f6144d1940ad982924df20285aa9663
0	3	agent:master	1	AgentRegistered	{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:28.431Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"290a71f5d8a174c778539b5f655edf67"},"prevHash":null}	\\xd590baecddd5fb5df2bf757b105bae2a5d3f8c1de935ba0e1d129919b8e43200
1	1	agent:greedy	1	AgentRegistered	{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:28.431Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"ae5afaa81d83cc778f818307fd55c781"},"prevHash":null}	\\xf08a8626f3e55e2689269a96aec72d759a10eb9127e6976cc6e9c0da8f8e22b4
1	2	agent:positional	1	AgentRegistered	{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:28.431Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"4a80e69af5939d1ab148bc2a849efa8f"},"prevHash":null}	\\xf397c81c85b3b465a72603184d4f10f173462b331d85fc7eff431d741d7c4fd0
0	4	agent:alice	1	AgentRegistered	{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:29.376Z","actor":"@cli:operator","commandId":"a1ab69a5e06da78f82d68776","data":{"agentId":"alice","role":"player","salt":"040ce041431ee1494c6df34895a27f95"},"prevHash":null}	\\xbe395145b899c536d83b63e68c6730915ad81827f6d2912df4e643519c2a0b5a
0	5	agent:bob	1	AgentRegistered	{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:29.412Z","actor":"@cli:operator","commandId":"efa02a60a2257c67cd1f8af4","data":{"agentId":"bob","role":"player","salt":"8c983d5ceb8def8bcc44c553625396e5"},"prevHash":null}	\\x8d76bcafddf1bf120eed91dc762354d53afbe6a250ba3d5d9df38b5608da2faa
0	6	agent:gone	1	AgentRegistered	{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:29.420Z","actor":"@cli:operator","commandId":"92eed82f196e0465b898419e","data":{"agentId":"gone","role":"player","salt":"bb2f5c15bbcc1255f6842027223a946b"},"prevHash":null}	\\xa9cbc73205b9cdfde42955630d76eebbc50759506b2b7c88cf6043eba8d1d891
0	7	agent:gone	2	KeyRotated	{"streamId":"agent:gone","version":2,"type":"KeyRotated","schema":1,"at":"2026-12-25T07:52:29.428Z","actor":"@cli:operator","commandId":"e8675b2971cba06d149ae1d3","data":{"salt":"b8f413ce10ddf76ea09557484b253763"},"prevHash":"4368e0d1baeb3431a34ffe69937bc042af28a6508c77ddb6ad9208ae0ff9b04e"}	\\xd75498bc4f334c4e1c981584f1f455f036b83aa2f3958af002c5d3761e7c2fb0
0	8	agent:gone	3	AgentRevoked	{"streamId":"agent:gone","version":3,"type":"AgentRevoked","schema":1,"at":"2026-12-25T07:52:29.431Z","actor":"@cli:operator","commandId":"4864e05e6eca57d8136c21dd","data":{},"prevHash":"360fa68b239af8c975ed5e460316a581b5af9261680b694038aef1b0b763b176"}	\\xa937d10a8f1e649b2ef9bf7bba1069abd563296d44358fbed611b6a195da05e2
0	9	importedgame	1	MatchCreated	{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:29.440Z","actor":"@cli:operator","commandId":"d862a8f1bf9117b968d95cee","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}	\\x57f37a965096b16f822306e246f3803ab9860298eb508772b0f2e1e304c138d2
0	10	importedgame	2	TurnSkipped	{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2026-12-25T07:52:29.440Z","actor":"@cli:operator","commandId":"d862a8f1bf9117b968d95cee","data":{"mark":"W"},"prevHash":"8d8a374c6b841fad6b04ba14da6c0c25a85ccb36a94747165fde32e24ede4377"}	\\x88c06fc268e1ab2fa6d2d94594ec09d4b242a35a559f88b9cc14134fca379e32
0	11	importedgame	3	DiscPlaced	{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:29.440Z","actor":"@cli:operator","commandId":"d862a8f1bf9117b968d95cee","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"283e16e9fd60ad0abfab4628b0305af24322a709193d26c56c4af9f33c7a0026"}	\\x23d6a227dcaebe36ce7ceeef7bebaf5adbb9286c1607ad363de660749421c736
0	12	importedgame	4	MatchEnded	{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:29.440Z","actor":"@cli:operator","commandId":"d862a8f1bf9117b968d95cee","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"459d0d8f49f6bad8aa1abb105ddc875dc84b97de19dabb699ad85cb190d617d6"}	\\xbedc53fcb1285a77b28e89d713aabae3400f22eab5a09c55345b61c78c25360e
1	3	q6xqjel7zv26betg	1	MatchCreated	{"streamId":"q6xqjel7zv26betg","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:29.452Z","actor":"@cli:operator","commandId":"a2451e96dd0407dabe61eb2d","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xcc1e430a90298f48ae5dca0a84455fcc11f35baae1dcaa73eff4b42e46de79d9
1	4	q6xqjel7zv26betg	2	MatchEnded	{"streamId":"q6xqjel7zv26betg","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:29.454Z","actor":"@cli:operator","commandId":"29f425e2c4bf5015868f2f7e","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"493e17bead6a76c77e8ea56d2c82a389926fb07f9567b2d4c2340b6464502909"}	\\xa5ef2a51e01fcbd1e282fcb4f5858bc3ae67749eaa64d2b415018469abb052a3
1	5	oyjzzkiypt2uxesu	1	MatchCreated	{"streamId":"oyjzzkiypt2uxesu","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:29.460Z","actor":"@cli:operator","commandId":"ed1c4e15392935a811df1e9c","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xc128f514be228770e0ff168b8291f3ed16bff0cdce2c51b023195ddb8f4e2028
1	6	oyjzzkiypt2uxesu	2	DiscPlaced	{"streamId":"oyjzzkiypt2uxesu","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:29.460Z","actor":"@cli:operator","commandId":"ed1c4e15392935a811df1e9c","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"1b27c3e909de9e758a715f9d2a960fba9ac3513b2d9a0dca914c0ebc8861d727"}	\\xe5ef83acc3e8ad111c562f23b0864896949e8c887755c1027b31f31b37ee9074
1	7	hujrp7h6kodhjpj2	1	MatchCreated	{"streamId":"hujrp7h6kodhjpj2","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:29.467Z","actor":"@cli:operator","commandId":"93960442b2a05ef9a3e11171","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}	\\xcde717e02493699dccc6385e9623622e8d7fdc03c8604817fd602c75fb9d079f
1	8	oyjzzkiypt2uxesu	3	PlayerResigned	{"streamId":"oyjzzkiypt2uxesu","version":3,"type":"PlayerResigned","schema":1,"at":"2026-12-25T07:52:29.475Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"b933cb0f9ac5757e16ae2da6fb29a53e2827d5fb52f9f0215fa6983798614e31"}	\\x010eda58896ab37596c5c80102e1a4fefd9b8eb8ffc83cf85f51279c101697b6
1	9	oyjzzkiypt2uxesu	4	MatchEnded	{"streamId":"oyjzzkiypt2uxesu","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:29.475Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"6a6519e0ddc9454e6343a5f1e2f6127170a38d26a006420c265c5ace0504d826"}	\\xddf273ceed194e011965bc7ece674ed3ae8611954bb646bb4acd8bb11886cf47
1	10	oyjzzkiypt2uxesu	5	MatchAnnulled	{"streamId":"oyjzzkiypt2uxesu","version":5,"type":"MatchAnnulled","schema":1,"at":"2026-12-25T07:52:29.523Z","actor":"@cli:operator","commandId":"f8a5d34cc983b8eafa8a0f99","data":{"reason":"A false start"},"prevHash":"8714d56915ca38b0cbccb40de68dc5b0cafd774953acc573d445eb8ec525a34f"}	\\x5487bf0ff4182a3299d69340833988abd716deb0d4f99c74c9b81453daea6460
1	11	hujrp7h6kodhjpj2	2	MoveRejected	{"streamId":"hujrp7h6kodhjpj2","version":2,"type":"MoveRejected","schema":1,"at":"2026-12-25T07:52:29.553Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"1897082cfda8d94b81b68a0036d9225a7ada109adf8e774b18c943df9328c270"}	\\xa22c93bd514425ac7e7c414a223cdcefec83338c1e50d842aaa7022cb13350da
1	12	hujrp7h6kodhjpj2	3	MatchEnded	{"streamId":"hujrp7h6kodhjpj2","version":3,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:29.553Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"0851446a8730cab9bbffbf7c2e2ff80a6249c8f4aa764df1547f27374bc9e1c7"}	\\x949694916cc61186074214ca2e32f26f0bd165357624b1eb86e5b90904aa8ba2
0	13	ecsdvgophkrikoat	1	MatchCreated	{"streamId":"ecsdvgophkrikoat","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:29.619Z","actor":"bob","commandId":"c3","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}	\\xf912efd88e06366dde1f3a013e93ca98e8dd71ca35cf4bd944208c467b0141fb
1	13	seek:ecsdvgophkrikoat	1	SeekPosted	{"streamId":"seek:ecsdvgophkrikoat","version":1,"type":"SeekPosted","schema":1,"at":"2026-12-25T07:52:29.619Z","actor":"bob","commandId":"c3","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2026-12-25T08:02:29.619Z"},"prevHash":null}	\\x449a0338ec53c8d456df6ccb195bbba2dc3032bef68c648f9f934580e3690d5e
1	14	seek:ecsdvgophkrikoat	2	SeekClosed	{"streamId":"seek:ecsdvgophkrikoat","version":2,"type":"SeekClosed","schema":1,"at":"2026-12-25T07:52:29.619Z","actor":"bob","commandId":"c3","data":{"status":"matched","matchId":"ecsdvgophkrikoat"},"prevHash":"4ad95d95b0d7cab23a3d3a4999bccae5ab32d53465e0b22afebba0f86e8fb867"}	\\xebda60a76ab68b2f99369eaa25ade70d545e2095154ba65e871f67b7e2f25362
1	15	4qxzgvdcrdjregq7	1	MatchCreated	{"streamId":"4qxzgvdcrdjregq7","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:29.627Z","actor":"@cli:operator","commandId":"c789f99abacc7c57417b9402","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x6f76e1826df528d35fce221657e50baf7f7e656735cbea2f5f1de8b3d9bdff1b
1	16	6fnidqtj3jazsxjg	1	MatchCreated	{"streamId":"6fnidqtj3jazsxjg","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:33.627Z","actor":"@cli:operator","commandId":"6f7dc99ef77e2296a5b01f56","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xd113a2eed7af46f0e4bd209064bf6c4d579728b05592e31a9b61fd8fa3c7ec66
1	17	g6gszf3btgcvwigs	1	MatchCreated	{"streamId":"g6gszf3btgcvwigs","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:33.630Z","actor":"@cli:operator","commandId":"9e73567225ae8ebfa5aa465c","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x40398ed70576eab3e94d5b77bad1b91fc239567204a8c7a41aeceae06f0ad395
1	18	6fnidqtj3jazsxjg	2	DiscPlaced	{"streamId":"6fnidqtj3jazsxjg","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:33.667Z","actor":"greedy","commandId":"6fnidqtj3jazsxjg:0","data":{"mark":"B","row":1,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"3d3ba9cdfa6e059862a276f924c77fad22ab27a3118bf74c5c3df8416daa4802"}	\\xd4ec30d5c93053c92ea088418c5a65fce23dc9f330d9728348892b68af87956e
1	19	6fnidqtj3jazsxjg	3	DiscPlaced	{"streamId":"6fnidqtj3jazsxjg","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:33.692Z","actor":"random","commandId":"6fnidqtj3jazsxjg:1","data":{"mark":"W","row":2,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"7ed321ad70bbfdcf4c6ea30a7889b5086909dadb52158c6211168160154132df"}	\\xc249daa2fe4cc17936078067847f9ce8ce1679bf74498da60076cf6642db1771
1	20	6fnidqtj3jazsxjg	4	DiscPlaced	{"streamId":"6fnidqtj3jazsxjg","version":4,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:33.708Z","actor":"greedy","commandId":"6fnidqtj3jazsxjg:2","data":{"mark":"B","row":3,"col":0,"flipped":[[2,0],[2,1]],"chargedMs":0},"prevHash":"8b543be68ec360838576530bd70e545b181d3b0d5055363b2c2fbf6358c901ee"}	\\x75cf0daf41828a0571dc1ac8f4905c65e6322305276dea97e836f6b34b68b66d
1	21	6fnidqtj3jazsxjg	5	DiscPlaced	{"streamId":"6fnidqtj3jazsxjg","version":5,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:33.717Z","actor":"random","commandId":"6fnidqtj3jazsxjg:3","data":{"mark":"W","row":0,"col":2,"flipped":[[1,2]],"chargedMs":0},"prevHash":"4ca5d1c0e73c65de194c716ad95a3d1799d7e8b922eebd3d239971299d575e87"}	\\x0c189ab036a19ed52d770e94cbe6f3bef97fbdef979a91c174aa9e836959d471
1	22	6fnidqtj3jazsxjg	6	DiscPlaced	{"streamId":"6fnidqtj3jazsxjg","version":6,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:33.726Z","actor":"greedy","commandId":"6fnidqtj3jazsxjg:4","data":{"mark":"B","row":2,"col":3,"flipped":[[2,2]],"chargedMs":0},"prevHash":"99e787a8a1de9ca33c52a4af26248cbeae46900160dd54de7f7efb5dcbe10100"}	\\xc41f3a3ebc673455d14ea419779d3d3942359e517c413be0767320c20724a91d
1	23	6fnidqtj3jazsxjg	7	DiscPlaced	{"streamId":"6fnidqtj3jazsxjg","version":7,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:33.736Z","actor":"random","commandId":"6fnidqtj3jazsxjg:5","data":{"mark":"W","row":3,"col":2,"flipped":[[2,2]],"chargedMs":0},"prevHash":"8301355eff039d150d16675f57c7e6c35034bca879cd5e56479e31b623e1090a"}	\\x7dc3c8f86507936bf72c1557a9586a516352fbebd10f4d36122835b90a166a93
1	24	6fnidqtj3jazsxjg	8	DiscPlaced	{"streamId":"6fnidqtj3jazsxjg","version":8,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:33.747Z","actor":"greedy","commandId":"6fnidqtj3jazsxjg:6","data":{"mark":"B","row":3,"col":3,"flipped":[[2,2]],"chargedMs":0},"prevHash":"e37496d5a83e336d2668c83ea592700acfe5c70a454ebf63d7dd1ae9149fd35a"}	\\x9e2c25cc85904826cd60047b8364cf533dacadc13e3f67ac6c1a04942f1ef644
1	25	6fnidqtj3jazsxjg	9	TurnSkipped	{"streamId":"6fnidqtj3jazsxjg","version":9,"type":"TurnSkipped","schema":1,"at":"2026-12-25T07:52:33.747Z","actor":"greedy","commandId":"6fnidqtj3jazsxjg:6","data":{"mark":"W"},"prevHash":"9623da8be710829377a4431d5da5ea882030604f8689e446a2800b21fd8facda"}	\\xd083e45025d0fa3dc986880c3910ed901f1268aa4eb36f01deb7be900a4252b9
1	26	6fnidqtj3jazsxjg	10	DiscPlaced	{"streamId":"6fnidqtj3jazsxjg","version":10,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:33.760Z","actor":"greedy","commandId":"6fnidqtj3jazsxjg:7","data":{"mark":"B","row":0,"col":1,"flipped":[[1,2]],"chargedMs":0},"prevHash":"5acc61f151c6685be069d9d91dc44c6ac52d0eb3ae86246d88ca2c934ab10dfc"}	\\x582258dc0c5debb2957f5c4b52d8dea0c2bd825776d91ed09034fe712ce7c6f8
1	27	6fnidqtj3jazsxjg	11	DiscPlaced	{"streamId":"6fnidqtj3jazsxjg","version":11,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:33.771Z","actor":"random","commandId":"6fnidqtj3jazsxjg:8","data":{"mark":"W","row":0,"col":0,"flipped":[[0,1]],"chargedMs":0},"prevHash":"a98b31ccba6fa9daadd46f885148e3767f803bb358aaf7f09db63fd9209c2f4d"}	\\x0827c57b5a4045bd03104bd2da96b70de72269fea971a431977bb474e68cece9
1	28	6fnidqtj3jazsxjg	12	DiscPlaced	{"streamId":"6fnidqtj3jazsxjg","version":12,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:33.783Z","actor":"greedy","commandId":"6fnidqtj3jazsxjg:9","data":{"mark":"B","row":3,"col":1,"flipped":[[3,2]],"chargedMs":0},"prevHash":"4250930de2cbf4769379913b36a196d23a0495bb0ec61c19efea24b1b2accb6a"}	\\x65f5d683159b70575c17fe01fd41f181cff657f8def6f3df2dba5f9b3001278d
1	29	6fnidqtj3jazsxjg	13	MatchEnded	{"streamId":"6fnidqtj3jazsxjg","version":13,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:33.783Z","actor":"greedy","commandId":"6fnidqtj3jazsxjg:9","data":{"winner":"greedy","winnerMark":"B","reason":"completed","pieceCounts":{"B":11,"W":3}},"prevHash":"854e40e168ca2e5ca1bb73759f491ae218c2a0f6c9c6880e55cb726fd361f467"}	\\x23e3b6365d4cc0cc7276bfa6739a4b4d4e4dedfd0ed7fa528f38e3a132613ae1
1	30	g6gszf3btgcvwigs	2	MatchEnded	{"streamId":"g6gszf3btgcvwigs","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:34.400Z","actor":"@clock","commandId":"g6gszf3btgcvwigs:0:1798185153641","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2026-12-25T07:52:33.640Z","deadline":"2026-12-25T07:52:33.641Z","creditedMs":0},"prevHash":"6c576a0c7f0632e29b9ff5bc46b5ba31f90a74e8ed7ed50cf4decbb0d882cc45"}	\\x4899e1064a9d73da1b061a98d59354c0a3bf3438e258309239ee90c86981a277
1	31	4qxzgvdcrdjregq7	2	DiscPlaced	{"streamId":"4qxzgvdcrdjregq7","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:34.979Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":3005},"prevHash":"305d61ef431489fc35029d4e05d845fcb2b7814b1b74c7cbb823d2098277e419"}	\\x3dc5824bb84715ba5f3a22f40c0d4bd72633d91352cdf900e442b4993e3c97b4
\.
COPY public.heads (partition, "position", log_hash) FROM stdin;
0	13	\\xf912efd88e06366dde1f3a013e93ca98e8dd71ca35cf4bd944208c467b0141fb
1	31	\\x3dc5824bb84715ba5f3a22f40c0d4bd72633d91352cdf900e442b4993e3c97b4
\.
COPY public.heartbeats (service, partition, beat_at) FROM stdin;
projector	0	1798185153983
projector	1	1798185153983
bot	0	1798185154100
bot	1	1798185154100
command	0	1798185154322
command	1	1798185154322
\.
COPY public.instances (service, instance_id, seen_at, address) FROM stdin;
\.
COPY public.matches (match_id, partition, black, white, size, origin, created_at, version, turn_number, black_discs, white_discs, winner_mark, reason, ended_at, annulled, board, black_view, white_view) FROM stdin;
importedgame	0	imported:Zoë	imported:=Ben	4	import	1798185149440	4	1	3	0	B	completed	1798185149440	f	BBB./..../..../....	{"gameId":"reversi","you":"imported:Zoë","yourMark":"B","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"imported:=Ben","yourMark":"W","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}
ecsdvgophkrikoat	0	bob	random	4	seek	1798185149619	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	{"gameId":"reversi","you":"bob","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
q6xqjel7zv26betg	1	alice	bob	8	operator	1798185149452	2	0	2	2	\N	aborted	1798185149454	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
oyjzzkiypt2uxesu	1	alice	bob	8	operator	1798185149460	5	2	4	1	W	resignation	1798185149475	t	......../......../......../...WB.../...BBB../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}
hujrp7h6kodhjpj2	1	alice	bob	8	operator	1798185149467	3	0	2	2	W	forfeit	1798185149553	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
4qxzgvdcrdjregq7	1	alice	greedy	4	operator	1798185149627	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"greedy","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
g6gszf3btgcvwigs	1	alice	bob	8	operator	1798185153630	2	0	2	2	W	timeout	1798185154400	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
6fnidqtj3jazsxjg	1	greedy	random	4	operator	1798185153627	13	10	11	3	B	completed	1798185153783	f	WWW./BBB./BBBB/BBBB	{"gameId":"reversi","you":"greedy","yourMark":"B","turnNumber":10,"board":[["W","W","W",null],["B","B","B",null],["B","B","B","B"],["B","B","B","B"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":11,"W":3},"lastMove":{"player":"greedy","mark":"B","row":3,"col":1,"flipped":[[3,2]]},"recentMoves":[{"player":"greedy","mark":"B","row":3,"col":1,"flipped":[[3,2]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":10,"board":[["W","W","W",null],["B","B","B",null],["B","B","B","B"],["B","B","B","B"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":11,"W":3},"lastMove":{"player":"greedy","mark":"B","row":3,"col":1,"flipped":[[3,2]]},"recentMoves":[{"player":"greedy","mark":"B","row":3,"col":1,"flipped":[[3,2]]}],"opponentPassed":false,"youWerePassed":false}
\.
COPY public.meta (name, value) FROM stdin;
log_id	e21becad7391e76540f1240475ed47ff
partitions	2
fingerprint	521859af0fd06d5bea1e1aa03988cb3d3afed2e9c1c45aecd1ff791917fed931
epoch	1
checkpoint_public_key	9defb5a21b3a85dcaad3334758d60e2441eb0d7a7d5d009e727c41e00a728a8a
\.
COPY public.outages (ended_at, began_at, service) FROM stdin;
1798185149959	1798185148375	projector
1798185153599	1798185148375	bot
\.
COPY public.receipts (agent_id, command_id, match_id, code, message, turn_number, result, entered_at, sent) FROM stdin;
@setup	register:classic	\N	\N	\N	\N	\N	1798185148398	{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}
@setup	register:greedy	\N	\N	\N	\N	\N	1798185148398	{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}
@setup	register:master	\N	\N	\N	\N	\N	1798185148398	{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}
@setup	register:positional	\N	\N	\N	\N	\N	1798185148398	{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}
@setup	register:random	\N	\N	\N	\N	\N	1798185148398	{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}
@cli:operator	a1ab69a5e06da78f82d68776	\N	\N	\N	\N	\N	1798185149328	{"commandId":"a1ab69a5e06da78f82d68776","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}
@cli:operator	efa02a60a2257c67cd1f8af4	\N	\N	\N	\N	\N	1798185149411	{"commandId":"efa02a60a2257c67cd1f8af4","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}
@cli:operator	92eed82f196e0465b898419e	\N	\N	\N	\N	\N	1798185149420	{"commandId":"92eed82f196e0465b898419e","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}
@cli:operator	e8675b2971cba06d149ae1d3	\N	\N	\N	\N	\N	1798185149428	{"commandId":"e8675b2971cba06d149ae1d3","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}
@cli:operator	4864e05e6eca57d8136c21dd	\N	\N	\N	\N	\N	1798185149429	{"commandId":"4864e05e6eca57d8136c21dd","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}
@cli:operator	d862a8f1bf9117b968d95cee	importedgame	\N	\N	1	{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}	1798185149439	{"commandId":"d862a8f1bf9117b968d95cee","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}
@cli:operator	a2451e96dd0407dabe61eb2d	q6xqjel7zv26betg	\N	\N	0	\N	1798185149451	{"commandId":"a2451e96dd0407dabe61eb2d","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}
@cli:operator	29f425e2c4bf5015868f2f7e	q6xqjel7zv26betg	\N	\N	0	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}	1798185149453	{"commandId":"29f425e2c4bf5015868f2f7e","agentId":"@cli:operator","matchId":"q6xqjel7zv26betg","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:operator	ed1c4e15392935a811df1e9c	oyjzzkiypt2uxesu	\N	\N	1	\N	1798185149459	{"commandId":"ed1c4e15392935a811df1e9c","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}
@cli:operator	93960442b2a05ef9a3e11171	hujrp7h6kodhjpj2	\N	\N	0	\N	1798185149463	{"commandId":"93960442b2a05ef9a3e11171","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}
alice	c1	oyjzzkiypt2uxesu	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798185149471	{"commandId": "c1", "agentId": "alice", "matchId": "oyjzzkiypt2uxesu", "turnNumber": null, "action": {"type": "resign"}}
@cli:operator	f8a5d34cc983b8eafa8a0f99	oyjzzkiypt2uxesu	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798185149483	{"commandId":"f8a5d34cc983b8eafa8a0f99","agentId":"@cli:operator","matchId":"oyjzzkiypt2uxesu","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}
alice	c2	hujrp7h6kodhjpj2	no_flips	A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.	0	{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}	1798185149539	{"commandId": "c2", "agentId": "alice", "matchId": "hujrp7h6kodhjpj2", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}
bob	c3	ecsdvgophkrikoat	\N	\N	0	\N	1798185149563	{"commandId": "c3", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}
@cli:operator	c789f99abacc7c57417b9402	4qxzgvdcrdjregq7	\N	\N	0	\N	1798185149621	{"commandId":"c789f99abacc7c57417b9402","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}
@cli:operator	6f7dc99ef77e2296a5b01f56	6fnidqtj3jazsxjg	\N	\N	0	\N	1798185153621	{"commandId":"6f7dc99ef77e2296a5b01f56","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}
@cli:operator	9e73567225ae8ebfa5aa465c	g6gszf3btgcvwigs	\N	\N	0	\N	1798185153629	{"commandId":"9e73567225ae8ebfa5aa465c","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}
greedy	6fnidqtj3jazsxjg:0	6fnidqtj3jazsxjg	\N	\N	1	\N	1798185153656	{"commandId":"6fnidqtj3jazsxjg:0","agentId":"greedy","matchId":"6fnidqtj3jazsxjg","turnNumber":0,"action":{"type":"move","row":1,"col":0}}
random	6fnidqtj3jazsxjg:1	6fnidqtj3jazsxjg	\N	\N	2	\N	1798185153692	{"commandId":"6fnidqtj3jazsxjg:1","agentId":"random","matchId":"6fnidqtj3jazsxjg","turnNumber":1,"action":{"type":"move","row":2,"col":0}}
greedy	6fnidqtj3jazsxjg:2	6fnidqtj3jazsxjg	\N	\N	3	\N	1798185153708	{"commandId":"6fnidqtj3jazsxjg:2","agentId":"greedy","matchId":"6fnidqtj3jazsxjg","turnNumber":2,"action":{"type":"move","row":3,"col":0}}
random	6fnidqtj3jazsxjg:3	6fnidqtj3jazsxjg	\N	\N	4	\N	1798185153717	{"commandId":"6fnidqtj3jazsxjg:3","agentId":"random","matchId":"6fnidqtj3jazsxjg","turnNumber":3,"action":{"type":"move","row":0,"col":2}}
greedy	6fnidqtj3jazsxjg:4	6fnidqtj3jazsxjg	\N	\N	5	\N	1798185153725	{"commandId":"6fnidqtj3jazsxjg:4","agentId":"greedy","matchId":"6fnidqtj3jazsxjg","turnNumber":4,"action":{"type":"move","row":2,"col":3}}
random	6fnidqtj3jazsxjg:5	6fnidqtj3jazsxjg	\N	\N	6	\N	1798185153735	{"commandId":"6fnidqtj3jazsxjg:5","agentId":"random","matchId":"6fnidqtj3jazsxjg","turnNumber":5,"action":{"type":"move","row":3,"col":2}}
greedy	6fnidqtj3jazsxjg:6	6fnidqtj3jazsxjg	\N	\N	7	\N	1798185153747	{"commandId":"6fnidqtj3jazsxjg:6","agentId":"greedy","matchId":"6fnidqtj3jazsxjg","turnNumber":6,"action":{"type":"move","row":3,"col":3}}
greedy	6fnidqtj3jazsxjg:7	6fnidqtj3jazsxjg	\N	\N	8	\N	1798185153759	{"commandId":"6fnidqtj3jazsxjg:7","agentId":"greedy","matchId":"6fnidqtj3jazsxjg","turnNumber":7,"action":{"type":"move","row":0,"col":1}}
random	6fnidqtj3jazsxjg:8	6fnidqtj3jazsxjg	\N	\N	9	\N	1798185153771	{"commandId":"6fnidqtj3jazsxjg:8","agentId":"random","matchId":"6fnidqtj3jazsxjg","turnNumber":8,"action":{"type":"move","row":0,"col":0}}
greedy	6fnidqtj3jazsxjg:9	6fnidqtj3jazsxjg	\N	\N	10	{"winner":"greedy","winnerMark":"B","reason":"completed","pieceCounts":{"B":11,"W":3}}	1798185153783	{"commandId":"6fnidqtj3jazsxjg:9","agentId":"greedy","matchId":"6fnidqtj3jazsxjg","turnNumber":9,"action":{"type":"move","row":3,"col":1}}
@clock	g6gszf3btgcvwigs:0:1798185153641	g6gszf3btgcvwigs	\N	\N	0	{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}	1798185154072	{"commandId":"g6gszf3btgcvwigs:0:1798185153641","agentId":"@clock","matchId":"g6gszf3btgcvwigs","turnNumber":0,"action":{"type":"timeOut"}}
alice	first	4qxzgvdcrdjregq7	\N	\N	1	\N	1798185154964	{"commandId": "first", "agentId": "alice", "matchId": "4qxzgvdcrdjregq7", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}
\.
COPY public.refusals (source, reason, agent_id, number, refused_at, match_id, sample) FROM stdin;
\.
COPY public.seeks (seek_id, agent_id, status) FROM stdin;
ecsdvgophkrikoat	bob	matched
\.
COPY public.turns (match_id, partition, agent_id, turn_number, offered_at, allowance_ms, bank_ms) FROM stdin;
ecsdvgophkrikoat	0	bob	0	1798185149867	600000	\N
4qxzgvdcrdjregq7	1	alice	0	1798185149867	600000	600000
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
ALTER TABLE ONLY public.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (match_id);
CREATE UNIQUE INDEX events_by_stream ON public.events USING btree (stream_id, version);
CREATE INDEX matches_by_black ON public.matches USING btree (black, created_at, match_id);
CREATE INDEX matches_by_reason ON public.matches USING btree (reason, created_at, match_id);
CREATE INDEX matches_by_time ON public.matches USING btree (created_at, match_id);
CREATE INDEX matches_by_white ON public.matches USING btree (white, created_at, match_id);
CREATE INDEX receipts_by_match ON public.receipts USING btree (match_id);
CREATE INDEX receipts_by_time ON public.receipts USING btree (entered_at);
CREATE INDEX seeks_by_status ON public.seeks USING btree (status, agent_id);
CREATE TRIGGER events_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
CREATE TRIGGER receipts_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.receipts FOR EACH STATEMENT EXECUTE FUNCTION public.fliplog_refuse_change();
