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
WITH (toast_tuple_target='8160');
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
);
COPY public.agents (agent_id, role, revoked, registered_at) FROM stdin;
random	house	f	1798181664796
classic	house	f	1798181664796
master	house	f	1798181664796
alice	player	f	1798181666452
bob	player	f	1798181666484
gone	player	t	1798181666488
greedy	house	f	1798181664796
positional	house	f	1798181664796
\.
COPY public.alembic_version (version_num) FROM stdin;
0001
\.
COPY public.cursors (partition, projected, published) FROM stdin;
1	20	20
0	24	24
\.
COPY public.events (partition, "position", stream_id, version, type, body, log_hash) FROM stdin;
0	1	agent:random	1	AgentRegistered	{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:24.796Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"3a767648699578cc19cc2ce720c22a15"},"prevHash":null}	\\x30c19149bd106eb6c6898de69d7d04c57863f3093d790e30861e42ddfde7fe60
0	2	agent:classic	1	AgentRegistered	{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:24.796Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"c01051c981c2a65cd7d6e393463d27c6"},"prevHash":null}	\\x036acfb23b2651c2e775b2d60071c501563331c251d66e1e862d13e42b684ab3
0	3	agent:master	1	AgentRegistered	{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:24.796Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"50653d3b6cd890b065684c882deb5a36"},"prevHash":null}	\\x4ea0c8ddbf25e295605450ec096e3c4b0bf8e4543ca17ab501ebdf122dd35cab
1	1	agent:greedy	1	AgentRegistered	{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:24.796Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"1f84b6760f590c2db9b9b1696a8bd28a"},"prevHash":null}	\\x6960e91bd9d5aa06d8f1f9c7bdcd4c3ed4ad5f41acb0896577e32cae57ce6791
1	2	agent:positional	1	AgentRegistered	{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:24.796Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"e3eff23ad9a27a1c347eff0c2b7a1827"},"prevHash":null}	\\x256852a49ba4fe7c076ddd786aae46333e249efc629ae9cd46d15edaf36465b2
0	4	agent:alice	1	AgentRegistered	{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:26.452Z","actor":"@cli:operator","commandId":"98c65d34eeee9bb0d652ae6e","data":{"agentId":"alice","role":"player","salt":"b8c389437e0ba652ac7d58968554b15b"},"prevHash":null}	\\x0b4b30cca09439b04ca9457d63d6bd23c672aef4b81ddb41089e31974f0c7d85
0	5	agent:bob	1	AgentRegistered	{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:26.484Z","actor":"@cli:operator","commandId":"70f20b8be87196374e3748bb","data":{"agentId":"bob","role":"player","salt":"b7ff485cc56597591a1df67106c4b208"},"prevHash":null}	\\x4c13ebd429a33eea857054a6b1976e470be39ede93a89fc81f3f2f3000a89bc2
0	6	agent:gone	1	AgentRegistered	{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:26.488Z","actor":"@cli:operator","commandId":"0b730f0f1ccfa01fa2cd7be2","data":{"agentId":"gone","role":"player","salt":"69b5bcf1066820b350c90612a9817f25"},"prevHash":null}	\\xa28525da4c87f51755dae9532e26c911343a042eb4fe8dd720aa2119ae9c8b26
0	7	agent:gone	2	KeyRotated	{"streamId":"agent:gone","version":2,"type":"KeyRotated","schema":1,"at":"2026-12-25T06:54:26.496Z","actor":"@cli:operator","commandId":"8731d8a01b46142f9d82273c","data":{"salt":"94c5017664dc45aae7100ea8cc103312"},"prevHash":"ad6e19e27ef359f3136c7bf06ea12cac51024057f4a1a7d25716a1212f59ebdb"}	\\xc311d53f11a645bd7192c9927057a603cb798d3fb589eccc8c1b939493afecde
0	8	agent:gone	3	AgentRevoked	{"streamId":"agent:gone","version":3,"type":"AgentRevoked","schema":1,"at":"2026-12-25T06:54:26.502Z","actor":"@cli:operator","commandId":"8c6d5e6c5d58eacb248b4307","data":{},"prevHash":"85c1f9dc6ab431c954cdf4e4534ad11b3a092504f91dea4660404fcf7f9ff94b"}	\\x43d26ff983a0192aeb510928752478d6635b74b27735cc0354460571db5f52f0
0	9	importedgame	1	MatchCreated	{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:26.508Z","actor":"@cli:operator","commandId":"1c498e14633625ba1d123fdb","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}	\\xbcd7a4e050dbf1b7dc9b011bff65651a2a5c3807da51ef346727b3db9d3a1654
0	10	importedgame	2	TurnSkipped	{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2026-12-25T06:54:26.508Z","actor":"@cli:operator","commandId":"1c498e14633625ba1d123fdb","data":{"mark":"W"},"prevHash":"20388bb1836a30fde112739077b1fcfdc8c5ec78c35124ea556f44445a8a6217"}	\\x7d83c6be475e836d712ce8abf86983e580a676211640e6d06b2b4f277112ed7d
0	11	importedgame	3	DiscPlaced	{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:26.508Z","actor":"@cli:operator","commandId":"1c498e14633625ba1d123fdb","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"8981f8bef4808968417261404b267c067b4fb1f71dd39ca3407c135389c34828"}	\\x4f00822dd156d06a1bb52e23f21abda5ffd3aac9034466b28631bb8ed0e068af
0	12	importedgame	4	MatchEnded	{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:26.508Z","actor":"@cli:operator","commandId":"1c498e14633625ba1d123fdb","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"78861a6a750fc1e649bcea11924c0b43c867974fdc01a0646d77af87b1cb5560"}	\\x4250fcae6034065c6e38b74eb2fdafb033496251220d4938cc4257da300c8d24
1	3	f54tgwa72grkv66a	1	MatchCreated	{"streamId":"f54tgwa72grkv66a","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:26.512Z","actor":"@cli:operator","commandId":"33208e3d9a25d30b2faeaf31","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\xce727eb745e768a103a835d5a381420aa6ce3667630ad5a5d9bec29e5bda4771
1	4	f54tgwa72grkv66a	2	MatchEnded	{"streamId":"f54tgwa72grkv66a","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:26.519Z","actor":"@cli:operator","commandId":"5cd4ec54b6c5f38b30821a81","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"3e2557b5c9b6d6aa24f43c8dfd48ef0be619ca75545be95dc9183fb17f7c617b"}	\\x2ab5812022ca38a64664dbfef6dba2b5b95102541aa25967abdd2e4dd589cd01
0	13	2qclxdd667dprf7y	1	MatchCreated	{"streamId":"2qclxdd667dprf7y","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:26.523Z","actor":"@cli:operator","commandId":"00693a08f08fcea24ca539b4","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x862d8cd48a187747e869ce5f89af3e28d365f97481ecca7d3ec01d99be4e1057
0	14	2qclxdd667dprf7y	2	DiscPlaced	{"streamId":"2qclxdd667dprf7y","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:26.523Z","actor":"@cli:operator","commandId":"00693a08f08fcea24ca539b4","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"27aba87cf10c973ef69f94efdbcea14e33d1a74dd9aeaed18ecf62f0d57d561c"}	\\x85a79c484d7ffcfd4d65489fc8f9f8e3f47a27bbe8409c4cb3068e5feca098c1
0	15	olt5y3ncxr3hyhge	1	MatchCreated	{"streamId":"olt5y3ncxr3hyhge","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:26.528Z","actor":"@cli:operator","commandId":"f243978ce581a1f800865eb5","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}	\\x844e24a2753dd7d4405d398aa230f4c5ea6b59b4f0e9c55b4fc8fbbb0745c604
0	16	2qclxdd667dprf7y	3	PlayerResigned	{"streamId":"2qclxdd667dprf7y","version":3,"type":"PlayerResigned","schema":1,"at":"2026-12-25T06:54:26.535Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"a12e49bdd7f2fd29890e4e0a3bffd79380b563af1410ad6283548917baced586"}	\\x3141fba7320274507ac1173ea7e37ef0cdc37228bc70809fbd42fbde25c6f545
0	17	2qclxdd667dprf7y	4	MatchEnded	{"streamId":"2qclxdd667dprf7y","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:26.535Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"51e8ec2a2d34e8503c703f800eb7355b93ea2bc82ea0e498b453337546087c23"}	\\x3c0e803c4812800cce4022667ef92f708e17b4dfaa1621af7cf9d864a352ee23
0	18	2qclxdd667dprf7y	5	MatchAnnulled	{"streamId":"2qclxdd667dprf7y","version":5,"type":"MatchAnnulled","schema":1,"at":"2026-12-25T06:54:26.599Z","actor":"@cli:operator","commandId":"c3570d35b04482a2e7dcdb71","data":{"reason":"A false start"},"prevHash":"d1d4ceb0c1ae93b6eb8c822978291e844a4cc175333c4edd5640624c482528ef"}	\\x5a46c60346585689cd15ff6379cae601589d7381d0e79599ad7423fcfe993ac2
0	19	olt5y3ncxr3hyhge	2	MoveRejected	{"streamId":"olt5y3ncxr3hyhge","version":2,"type":"MoveRejected","schema":1,"at":"2026-12-25T06:54:26.650Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"04a8e8a4cf4169e81d1c2ff324d7b6e0ed80699c4e6d043abdbe82b700a82300"}	\\x7a366959fe8b37b87e590bdda96904e22e109bb04226890750ad5e446f4861a6
0	20	olt5y3ncxr3hyhge	3	MatchEnded	{"streamId":"olt5y3ncxr3hyhge","version":3,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:26.650Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"673ac8b33564a63f204c46931d0fdc42eb81ab5e96608efed4f49b5fc1173acb"}	\\x66f191fa888d61468043e0e29ee8f0688b805c6fef69e47b52b41db952a3f46b
0	21	ecsdvgophkrikoat	1	MatchCreated	{"streamId":"ecsdvgophkrikoat","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:26.719Z","actor":"bob","commandId":"c3","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}	\\xdb2d3ac0ef7c647638f11b11fefbc8a50cf2e95e9d561cfde00b8943c922b8da
1	5	seek:ecsdvgophkrikoat	1	SeekPosted	{"streamId":"seek:ecsdvgophkrikoat","version":1,"type":"SeekPosted","schema":1,"at":"2026-12-25T06:54:26.719Z","actor":"bob","commandId":"c3","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2026-12-25T07:04:26.719Z"},"prevHash":null}	\\xb4606db2e9c3da7709363d6dd208ea2e564b62a5b85e5b7df4894712e7ef2774
1	6	seek:ecsdvgophkrikoat	2	SeekClosed	{"streamId":"seek:ecsdvgophkrikoat","version":2,"type":"SeekClosed","schema":1,"at":"2026-12-25T06:54:26.719Z","actor":"bob","commandId":"c3","data":{"status":"matched","matchId":"ecsdvgophkrikoat"},"prevHash":"49eb8b32ec84d03f8deedb3ea4e9b2ade037d8198a36b90399d50eec2e15927b"}	\\x79c1ac1e17f8c70212e9f3d2fabf609ba6251181f2262f2dd32ef279b5135e1c
0	22	cdtqhdt7bobvj3sg	1	MatchCreated	{"streamId":"cdtqhdt7bobvj3sg","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:26.722Z","actor":"@cli:operator","commandId":"c45be1ed5a90a2231ba0d153","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x978d99ba9adb34cacf9dfc31c044ba908698f45c33c19117038d22f07d0b040e
1	7	eqge7q47ywnvullt	1	MatchCreated	{"streamId":"eqge7q47ywnvullt","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:33.291Z","actor":"@cli:operator","commandId":"c09e89b5f28472cd8a245ab5","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x972ec6ccca88ef605da4576850be214b92b6e3dfbb9c981b679bc9f5b0891646
0	23	vgxa74uiwm5tue42	1	MatchCreated	{"streamId":"vgxa74uiwm5tue42","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:33.307Z","actor":"@cli:operator","commandId":"3a413d51dc55dd4a9e5408ad","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}	\\x654249ef3ecb47dba5c3dc6673a1ba32e7b1297490e159f6fa809ea938bad4e2
1	8	eqge7q47ywnvullt	2	DiscPlaced	{"streamId":"eqge7q47ywnvullt","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:33.334Z","actor":"greedy","commandId":"eqge7q47ywnvullt:0","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0},"prevHash":"c68f9c214d9ef4c989eecce226c5983bc4cbcb6d10848aede41f3674cae91144"}	\\x07d19feb1a2da4b7c981646fa783d7e25deb754056ec2a1cfd9336ed1fc94b08
1	9	eqge7q47ywnvullt	3	DiscPlaced	{"streamId":"eqge7q47ywnvullt","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:33.395Z","actor":"random","commandId":"eqge7q47ywnvullt:1","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"eea151922dda18778fbd2f506e5dd850c8d2f302a5bb6d7b4f7782bdaea7ed07"}	\\xb34654e05ab817799893ebaa1c1cce1acda165f3fd1952785dc40f0998637235
1	10	eqge7q47ywnvullt	4	DiscPlaced	{"streamId":"eqge7q47ywnvullt","version":4,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:33.408Z","actor":"greedy","commandId":"eqge7q47ywnvullt:2","data":{"mark":"B","row":1,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"40106cbde820667050b70297a4d8c14f725bebf6fbe7cf14b5f556121e6c51c6"}	\\x423e4a498e9b9663726ef6cdfddd30996fe0349dde8ed374e7c4ccdbe4947793
1	11	eqge7q47ywnvullt	5	DiscPlaced	{"streamId":"eqge7q47ywnvullt","version":5,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:33.423Z","actor":"random","commandId":"eqge7q47ywnvullt:3","data":{"mark":"W","row":2,"col":0,"flipped":[[1,0],[2,1]],"chargedMs":0},"prevHash":"536c9f7cebbce7fe9d797a97d545b063e4b82d86de85b72b4bc81e5ce0504887"}	\\x2c76b70b68fc6dc7e9e4384ea9840b79431974140b29cf075a2cac5216d7c8bf
1	12	eqge7q47ywnvullt	6	DiscPlaced	{"streamId":"eqge7q47ywnvullt","version":6,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:33.539Z","actor":"greedy","commandId":"eqge7q47ywnvullt:4","data":{"mark":"B","row":3,"col":2,"flipped":[[2,2]],"chargedMs":0},"prevHash":"4510e19b78f3a0c695adebd21b5e2bfd878e719c5c896eb081fa548c3b92f603"}	\\xac43acb89cdcc49fc20a3884345adf50383c30232352800b877a3317ca9028a8
1	13	eqge7q47ywnvullt	7	DiscPlaced	{"streamId":"eqge7q47ywnvullt","version":7,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:33.572Z","actor":"random","commandId":"eqge7q47ywnvullt:5","data":{"mark":"W","row":0,"col":2,"flipped":[[0,1],[1,1]],"chargedMs":0},"prevHash":"cf67b330c6e19c941560b59683039ffb42829fdb3f34386d64d1e66b2da7b49a"}	\\x8bf64ec686a3fdef915d8e35f97208524b6b42e188d2588bb4dd33422566edde
1	14	eqge7q47ywnvullt	8	DiscPlaced	{"streamId":"eqge7q47ywnvullt","version":8,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:33.599Z","actor":"greedy","commandId":"eqge7q47ywnvullt:6","data":{"mark":"B","row":3,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"d68ff4379a521dbfd70f68552ef6e3ca47ef95d8dde3a35566903d3db4cbd7ef"}	\\xb1ed184666d2dee80863f6becb893c228beca68dd11f1f8928d91e94d0cc3141
1	15	eqge7q47ywnvullt	9	DiscPlaced	{"streamId":"eqge7q47ywnvullt","version":9,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:33.608Z","actor":"random","commandId":"eqge7q47ywnvullt:7","data":{"mark":"W","row":3,"col":1,"flipped":[[2,1]],"chargedMs":0},"prevHash":"d3d49b0220f85910864dc813c8f75bf828f9fd03a46e2e31b1d9a59c774a463e"}	\\x3b6a396333bf9ad3b20d06b03683b5e4d1aa0c236511b2d8cd9647425b167c48
1	16	eqge7q47ywnvullt	10	TurnSkipped	{"streamId":"eqge7q47ywnvullt","version":10,"type":"TurnSkipped","schema":1,"at":"2026-12-25T06:54:33.608Z","actor":"random","commandId":"eqge7q47ywnvullt:7","data":{"mark":"B"},"prevHash":"8f86fb304c528172ddbb8017e5ef7c946c5c9177ebf9e9b6e06a43c3092551c6"}	\\x86544fc76cd73b60b4f642f5d4cf07209ff91054f9280416bf0da08dc02b4448
1	17	eqge7q47ywnvullt	11	DiscPlaced	{"streamId":"eqge7q47ywnvullt","version":11,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:33.615Z","actor":"random","commandId":"eqge7q47ywnvullt:8","data":{"mark":"W","row":3,"col":3,"flipped":[[2,2],[3,2]],"chargedMs":0},"prevHash":"d30bc757a261de8ec5979b580b1896833b0c93cd7318b749755e2ed67e4db946"}	\\xfc7932d11962d73f7175baafe0e2d0ff1eeba01253da98119c9cf134220908d4
1	18	eqge7q47ywnvullt	12	TurnSkipped	{"streamId":"eqge7q47ywnvullt","version":12,"type":"TurnSkipped","schema":1,"at":"2026-12-25T06:54:33.615Z","actor":"random","commandId":"eqge7q47ywnvullt:8","data":{"mark":"B"},"prevHash":"d79f6f4e026952b75aa9b70d314f04efe93af0660c5b9007eed21f41a3325400"}	\\x0ec1ea23915182a88edb7dc39c8463ab7f9d0e0e114460cad7d051c1b1d8ea15
1	19	eqge7q47ywnvullt	13	DiscPlaced	{"streamId":"eqge7q47ywnvullt","version":13,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:33.624Z","actor":"random","commandId":"eqge7q47ywnvullt:9","data":{"mark":"W","row":0,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"3bea102f7a2c6a82c144aa3891db4751ceaf27643f5b69382195bba5665e932b"}	\\xf6353bea9ec703d414befff89e307aabbc264faaa7906d6d70c53f1a53cc0bcb
1	20	eqge7q47ywnvullt	14	MatchEnded	{"streamId":"eqge7q47ywnvullt","version":14,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:33.624Z","actor":"random","commandId":"eqge7q47ywnvullt:9","data":{"winner":"random","winnerMark":"W","reason":"completed","pieceCounts":{"B":1,"W":13}},"prevHash":"c3e46d9a949676ba10b3b2a6f79a6176ae9903b8e65c4166a99bc2def94ae37a"}	\\x98d572a0827319156aed42ab51c8b2785a5f4e8471cc98db7b375108064174e1
0	24	vgxa74uiwm5tue42	2	MatchEnded	{"streamId":"vgxa74uiwm5tue42","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:34.306Z","actor":"@clock","commandId":"vgxa74uiwm5tue42:0:1798181673326","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2026-12-25T06:54:33.325Z","deadline":"2026-12-25T06:54:33.326Z","creditedMs":0},"prevHash":"c0d697c807dae8fcefb13e598c4c18487ab91450306d2d4e455060cedb17aa64"}	\\x410af7a6b950a69413321ac6ce9d816075e9c4dd0541c32827927d4ad133b752
0	25	cdtqhdt7bobvj3sg	2	DiscPlaced	{"streamId":"cdtqhdt7bobvj3sg","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:34.688Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":5320},"prevHash":"6aa67910e0d5778be029067ed2c0568c9386c512779330258569b1ee563a2c58"}	\\x0339fed9e2ab44092b94c5dbdd6e8f5af2d030076366127fab2aca73f39735c8
\.
COPY public.heads (partition, "position", log_hash) FROM stdin;
1	20	\\x98d572a0827319156aed42ab51c8b2785a5f4e8471cc98db7b375108064174e1
0	25	\\x0339fed9e2ab44092b94c5dbdd6e8f5af2d030076366127fab2aca73f39735c8
\.
COPY public.heartbeats (service, partition, beat_at) FROM stdin;
projector	0	1798181673936
projector	1	1798181673936
command	0	1798181673972
command	1	1798181673972
bot	0	1798181674276
bot	1	1798181674276
\.
COPY public.instances (service, instance_id, seen_at, address) FROM stdin;
\.
COPY public.matches (match_id, partition, black, white, size, origin, created_at, version, turn_number, black_discs, white_discs, winner_mark, reason, ended_at, annulled, board, black_view, white_view) FROM stdin;
importedgame	0	imported:Zoë	imported:=Ben	4	import	1798181666508	4	1	3	0	B	completed	1798181666508	f	BBB./..../..../....	{"gameId":"reversi","you":"imported:Zoë","yourMark":"B","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"imported:=Ben","yourMark":"W","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}
2qclxdd667dprf7y	0	alice	bob	8	operator	1798181666523	5	2	4	1	W	resignation	1798181666535	t	......../......../......../...WB.../...BBB../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}
olt5y3ncxr3hyhge	0	alice	bob	8	operator	1798181666528	3	0	2	2	W	forfeit	1798181666650	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
ecsdvgophkrikoat	0	bob	random	4	seek	1798181666719	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	{"gameId":"reversi","you":"bob","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
cdtqhdt7bobvj3sg	0	alice	greedy	4	operator	1798181666722	1	0	2	2	\N	\N	\N	f	..../.WB./.BW./....	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"greedy","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
f54tgwa72grkv66a	1	alice	bob	8	operator	1798181666512	2	0	2	2	\N	aborted	1798181666519	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
eqge7q47ywnvullt	1	greedy	random	4	operator	1798181673291	14	10	1	13	W	completed	1798181673624	f	WWWW/WWW./WWW./BWWW	{"gameId":"reversi","you":"greedy","yourMark":"B","turnNumber":10,"board":[["W","W","W","W"],["W","W","W",null],["W","W","W",null],["B","W","W","W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":1,"W":13},"lastMove":{"player":"random","mark":"W","row":0,"col":3,"flipped":[[1,2]]},"recentMoves":[{"player":"random","mark":"W","row":3,"col":1,"flipped":[[2,1]]},{"player":"random","mark":"W","row":3,"col":3,"flipped":[[2,2],[3,2]]},{"player":"random","mark":"W","row":0,"col":3,"flipped":[[1,2]]}],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":10,"board":[["W","W","W","W"],["W","W","W",null],["W","W","W",null],["B","W","W","W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":1,"W":13},"lastMove":{"player":"random","mark":"W","row":0,"col":3,"flipped":[[1,2]]},"recentMoves":[{"player":"random","mark":"W","row":3,"col":1,"flipped":[[2,1]]},{"player":"random","mark":"W","row":3,"col":3,"flipped":[[2,2],[3,2]]},{"player":"random","mark":"W","row":0,"col":3,"flipped":[[1,2]]}],"opponentPassed":false,"youWerePassed":false}
vgxa74uiwm5tue42	0	alice	bob	8	operator	1798181673307	2	0	2	2	W	timeout	1798181674306	f	......../......../......../...WB.../...BW.../......../......../........	{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}	{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}
\.
COPY public.meta (name, value) FROM stdin;
log_id	08510d4a7e9fd5ea1222be2699de6451
partitions	2
fingerprint	521859af0fd06d5bea1e1aa03988cb3d3afed2e9c1c45aecd1ff791917fed931
epoch	1
checkpoint_public_key	0da5308da7c8f4ac365006978ef7dc2600994dbda63527df9f8f15df580f1d28
\.
COPY public.outages (ended_at, began_at, service) FROM stdin;
1798181666818	1798181664698	command
1798181667316	1798181664698	projector
1798181673252	1798181664698	bot
\.
COPY public.receipts (agent_id, command_id, match_id, code, message, turn_number, result, entered_at, sent) FROM stdin;
@setup	register:classic	\N	\N	\N	\N	\N	1798181664723	{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}
@setup	register:greedy	\N	\N	\N	\N	\N	1798181664723	{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}
@setup	register:master	\N	\N	\N	\N	\N	1798181664723	{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}
@setup	register:positional	\N	\N	\N	\N	\N	1798181664723	{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}
@setup	register:random	\N	\N	\N	\N	\N	1798181664723	{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}
@cli:operator	98c65d34eeee9bb0d652ae6e	\N	\N	\N	\N	\N	1798181666395	{"commandId":"98c65d34eeee9bb0d652ae6e","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}
@cli:operator	70f20b8be87196374e3748bb	\N	\N	\N	\N	\N	1798181666483	{"commandId":"70f20b8be87196374e3748bb","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}
@cli:operator	0b730f0f1ccfa01fa2cd7be2	\N	\N	\N	\N	\N	1798181666487	{"commandId":"0b730f0f1ccfa01fa2cd7be2","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}
@cli:operator	8731d8a01b46142f9d82273c	\N	\N	\N	\N	\N	1798181666495	{"commandId":"8731d8a01b46142f9d82273c","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}
@cli:operator	8c6d5e6c5d58eacb248b4307	\N	\N	\N	\N	\N	1798181666497	{"commandId":"8c6d5e6c5d58eacb248b4307","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}
@cli:operator	1c498e14633625ba1d123fdb	importedgame	\N	\N	1	{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}	1798181666507	{"commandId":"1c498e14633625ba1d123fdb","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}
@cli:operator	33208e3d9a25d30b2faeaf31	f54tgwa72grkv66a	\N	\N	0	\N	1798181666511	{"commandId":"33208e3d9a25d30b2faeaf31","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}
@cli:operator	5cd4ec54b6c5f38b30821a81	f54tgwa72grkv66a	\N	\N	0	{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}	1798181666516	{"commandId":"5cd4ec54b6c5f38b30821a81","agentId":"@cli:operator","matchId":"f54tgwa72grkv66a","turnNumber":null,"action":{"type":"abortMatch"}}
@cli:operator	00693a08f08fcea24ca539b4	2qclxdd667dprf7y	\N	\N	1	\N	1798181666521	{"commandId":"00693a08f08fcea24ca539b4","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}
@cli:operator	f243978ce581a1f800865eb5	olt5y3ncxr3hyhge	\N	\N	0	\N	1798181666527	{"commandId":"f243978ce581a1f800865eb5","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}
alice	c1	2qclxdd667dprf7y	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798181666529	{"commandId": "c1", "agentId": "alice", "matchId": "2qclxdd667dprf7y", "turnNumber": null, "action": {"type": "resign"}}
@cli:operator	c3570d35b04482a2e7dcdb71	2qclxdd667dprf7y	\N	\N	2	{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}	1798181666539	{"commandId":"c3570d35b04482a2e7dcdb71","agentId":"@cli:operator","matchId":"2qclxdd667dprf7y","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}
alice	c2	olt5y3ncxr3hyhge	no_flips	A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.	0	{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}	1798181666623	{"commandId": "c2", "agentId": "alice", "matchId": "olt5y3ncxr3hyhge", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}
bob	c3	ecsdvgophkrikoat	\N	\N	0	\N	1798181666656	{"commandId": "c3", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}
@cli:operator	c45be1ed5a90a2231ba0d153	cdtqhdt7bobvj3sg	\N	\N	0	\N	1798181666721	{"commandId":"c45be1ed5a90a2231ba0d153","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}
@cli:operator	c09e89b5f28472cd8a245ab5	eqge7q47ywnvullt	\N	\N	0	\N	1798181673284	{"commandId":"c09e89b5f28472cd8a245ab5","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}
@cli:operator	3a413d51dc55dd4a9e5408ad	vgxa74uiwm5tue42	\N	\N	0	\N	1798181673301	{"commandId":"3a413d51dc55dd4a9e5408ad","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}
greedy	eqge7q47ywnvullt:0	eqge7q47ywnvullt	\N	\N	1	\N	1798181673324	{"commandId":"eqge7q47ywnvullt:0","agentId":"greedy","matchId":"eqge7q47ywnvullt","turnNumber":0,"action":{"type":"move","row":0,"col":1}}
random	eqge7q47ywnvullt:1	eqge7q47ywnvullt	\N	\N	2	\N	1798181673392	{"commandId":"eqge7q47ywnvullt:1","agentId":"random","matchId":"eqge7q47ywnvullt","turnNumber":1,"action":{"type":"move","row":0,"col":0}}
greedy	eqge7q47ywnvullt:2	eqge7q47ywnvullt	\N	\N	3	\N	1798181673407	{"commandId":"eqge7q47ywnvullt:2","agentId":"greedy","matchId":"eqge7q47ywnvullt","turnNumber":2,"action":{"type":"move","row":1,"col":0}}
random	eqge7q47ywnvullt:3	eqge7q47ywnvullt	\N	\N	4	\N	1798181673419	{"commandId":"eqge7q47ywnvullt:3","agentId":"random","matchId":"eqge7q47ywnvullt","turnNumber":3,"action":{"type":"move","row":2,"col":0}}
greedy	eqge7q47ywnvullt:4	eqge7q47ywnvullt	\N	\N	5	\N	1798181673522	{"commandId":"eqge7q47ywnvullt:4","agentId":"greedy","matchId":"eqge7q47ywnvullt","turnNumber":4,"action":{"type":"move","row":3,"col":2}}
random	eqge7q47ywnvullt:5	eqge7q47ywnvullt	\N	\N	6	\N	1798181673567	{"commandId":"eqge7q47ywnvullt:5","agentId":"random","matchId":"eqge7q47ywnvullt","turnNumber":5,"action":{"type":"move","row":0,"col":2}}
greedy	eqge7q47ywnvullt:6	eqge7q47ywnvullt	\N	\N	7	\N	1798181673598	{"commandId":"eqge7q47ywnvullt:6","agentId":"greedy","matchId":"eqge7q47ywnvullt","turnNumber":6,"action":{"type":"move","row":3,"col":0}}
random	eqge7q47ywnvullt:7	eqge7q47ywnvullt	\N	\N	8	\N	1798181673607	{"commandId":"eqge7q47ywnvullt:7","agentId":"random","matchId":"eqge7q47ywnvullt","turnNumber":7,"action":{"type":"move","row":3,"col":1}}
random	eqge7q47ywnvullt:8	eqge7q47ywnvullt	\N	\N	9	\N	1798181673612	{"commandId":"eqge7q47ywnvullt:8","agentId":"random","matchId":"eqge7q47ywnvullt","turnNumber":8,"action":{"type":"move","row":3,"col":3}}
random	eqge7q47ywnvullt:9	eqge7q47ywnvullt	\N	\N	10	{"winner":"random","winnerMark":"W","reason":"completed","pieceCounts":{"B":1,"W":13}}	1798181673623	{"commandId":"eqge7q47ywnvullt:9","agentId":"random","matchId":"eqge7q47ywnvullt","turnNumber":9,"action":{"type":"move","row":0,"col":3}}
@clock	vgxa74uiwm5tue42:0:1798181673326	vgxa74uiwm5tue42	\N	\N	0	{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}	1798181673722	{"commandId":"vgxa74uiwm5tue42:0:1798181673326","agentId":"@clock","matchId":"vgxa74uiwm5tue42","turnNumber":0,"action":{"type":"timeOut"}}
alice	first	cdtqhdt7bobvj3sg	\N	\N	1	\N	1798181674636	{"commandId": "first", "agentId": "alice", "matchId": "cdtqhdt7bobvj3sg", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}
\.
COPY public.refusals (source, reason, agent_id, number, refused_at, match_id, sample) FROM stdin;
\.
COPY public.seeks (seek_id, agent_id, status) FROM stdin;
ecsdvgophkrikoat	bob	matched
\.
COPY public.turns (match_id, partition, agent_id, turn_number, offered_at, allowance_ms, bank_ms) FROM stdin;
ecsdvgophkrikoat	0	bob	0	1798181667124	600000	\N
cdtqhdt7bobvj3sg	0	alice	0	1798181667124	600000	600000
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
