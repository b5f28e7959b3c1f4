BEGIN TRANSACTION;
CREATE TABLE agents (
	agent_id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	revoked BOOLEAN NOT NULL, 
	registered_at BIGINT NOT NULL, 
	PRIMARY KEY (agent_id)
);
INSERT INTO "agents" VALUES('random','house',0,1798520145392);
INSERT INTO "agents" VALUES('classic','house',0,1798520145392);
INSERT INTO "agents" VALUES('master','house',0,1798520145392);
INSERT INTO "agents" VALUES('alice','player',0,1798520147990);
INSERT INTO "agents" VALUES('bob','player',0,1798520148004);
INSERT INTO "agents" VALUES('gone','player',1,1798520148015);
INSERT INTO "agents" VALUES('greedy','house',0,1798520145392);
INSERT INTO "agents" VALUES('positional','house',0,1798520145392);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0007');
CREATE TABLE cursors (
	partition SMALLINT NOT NULL, 
	projected BIGINT NOT NULL, 
	published BIGINT NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "cursors" VALUES(0,29,29);
INSERT INTO "cursors" VALUES(1,47,47);
CREATE TABLE events (
	partition SMALLINT NOT NULL, 
	position BIGINT NOT NULL, 
	stream_id TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	type TEXT NOT NULL, 
	body TEXT NOT NULL, 
	log_hash BLOB NOT NULL, 
	PRIMARY KEY (partition, position)
);
INSERT INTO "events" VALUES(0,1,'agent:random',1,'AgentRegistered','{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:55:45.392Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"d704261c8c69279397276b58409936d0"},"prevHash":null}',X'3A090B8BAF879199219F711947940FCCF65AEB1EBBF278F9CE142D95ED99A584');
INSERT INTO "events" VALUES(1,1,'agent:greedy',1,'AgentRegistered','{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:55:45.392Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"5f509d5ca3aa6214e18feebaa6f82120"},"prevHash":null}',X'4F26FE0A6B918938E10CF9B6089C95117C2955976FDA27925A6492A94A3F0DBD');
INSERT INTO "events" VALUES(1,2,'agent:positional',1,'AgentRegistered','{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:55:45.392Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"66e1d47e44e278c147fe0c8f58f82c5b"},"prevHash":null}',X'AB06CB8E8503440BF751292E8B022C8EF54A5B103FC03216E67CE1DC96C2B10E');
INSERT INTO "events" VALUES(0,2,'agent:classic',1,'AgentRegistered','{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:55:45.392Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"baaeb1c8c20c9b13410ba36eee655b46"},"prevHash":null}',X'9872B920E54F184EB015C23B349CAD702D39F9E6004C20C82E2591FB33872651');
INSERT INTO "events" VALUES(0,3,'agent:master',1,'AgentRegistered','{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:55:45.392Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"758dc4a5f44ec006b9248746a5048ead"},"prevHash":null}',X'52D1528B410A153D2D7EE94CC9525B1C1E8E3CE9C1C52D9D177FB1F3D69CAAD8');
INSERT INTO "events" VALUES(0,4,'log:restores',1,'LogRestored','{"streamId":"log:restores","version":1,"type":"LogRestored","schema":1,"at":"2026-12-29T04:55:47.831Z","actor":"@cli:operator","commandId":"4f2c435759577e8adc731153","data":{"epoch":"fdd32e01ff06b55d","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}},"prevHash":null}',X'FFD4EE85FDF48B9448C1C35C4E41234409D2B9B8CFF78D262CA190FC54B6C91D');
INSERT INTO "events" VALUES(0,5,'agent:alice',1,'AgentRegistered','{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:55:47.990Z","actor":"@cli:test","commandId":"94c6e64f573faaeee06bf7f8","data":{"agentId":"alice","role":"player","salt":"59c2bcccbee8020b464dd58a45720c06"},"prevHash":null}',X'B47C5E4DA761E9478E04B97E66F67C4C0CF35DECE9C0E32A4CD08E030A49FBB3');
INSERT INTO "events" VALUES(0,6,'agent:bob',1,'AgentRegistered','{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:55:48.004Z","actor":"@cli:test","commandId":"d8c9bb1595310eb0c2990877","data":{"agentId":"bob","role":"player","salt":"a7f54da64aca28bd1d631d7970a48c19"},"prevHash":null}',X'B2C3C6CB11FCA2BD64CD1EC7932F63936B4DD982423283A44AA719E5159EDBAD');
INSERT INTO "events" VALUES(0,7,'agent:gone',1,'AgentRegistered','{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T04:55:48.015Z","actor":"@cli:test","commandId":"b41d1b559386e76994f695a1","data":{"agentId":"gone","role":"player","salt":"7ee60033688fd89e151747bac97724f2"},"prevHash":null}',X'0C6B32AEA6132FC4CA4B68EA14CE2FD7ED83E04B83DC04AE06F42640E901FEB6');
INSERT INTO "events" VALUES(0,8,'agent:gone',2,'SigningKeySet','{"streamId":"agent:gone","version":2,"type":"SigningKeySet","schema":1,"at":"2026-12-29T04:55:48.023Z","actor":"gone","commandId":"30e060b0b990da0b9ef49d0e","data":{"key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"},"prevHash":"6a0a11cb277c42a468b04b544cb43b143fb496da64c7ec5d319f70fad356474b"}',X'51F21D0D836B74EA2F59BB89231538D38B9C56524CE63CA6702EEB4143A8610A');
INSERT INTO "events" VALUES(0,9,'agent:gone',3,'SigningKeyReset','{"streamId":"agent:gone","version":3,"type":"SigningKeyReset","schema":1,"at":"2026-12-29T04:55:48.038Z","actor":"@cli:test","commandId":"633732af44d3921a24be1a37","data":{"reason":"The key was lost"},"prevHash":"c9a8f341ff09667b6ce7520e9675b6ebfd2e4393e66fb7ec5a10d92c23f10dd8"}',X'A363FDB552EEF66367B4B68ADF816855F9CA1465B97859867728606FA81DB4C0');
INSERT INTO "events" VALUES(0,10,'agent:gone',4,'TokenShown','{"streamId":"agent:gone","version":4,"type":"TokenShown","schema":1,"at":"2026-12-29T04:55:48.046Z","actor":"@cli:test","commandId":"f289888eb0de626f30c341ae","data":{},"prevHash":"4cceadf6df0dead4a475d89d035023c70caf106d7de1e01596f1c7421a6a20f0"}',X'08587DC1E23E57F460625FB80926172D80910216012B316FD0F667E6DD385A80');
INSERT INTO "events" VALUES(0,11,'agent:gone',5,'InboxOpened','{"streamId":"agent:gone","version":5,"type":"InboxOpened","schema":1,"at":"2026-12-29T04:55:48.049Z","actor":"@cli:test","commandId":"952d7a4871f82a17e6ac8b20","data":{"agentId":"gone"},"prevHash":"a882d34a113d42bcb3a40deffffab0efe74a5e89e6d0abaf337436a1fa28cdf3"}',X'1D383B84DDBA71EE5AE4386EF455E91E91228433BE69FAC88D8C5046EF41FB0B');
INSERT INTO "events" VALUES(0,12,'agent:gone',6,'KeyRotated','{"streamId":"agent:gone","version":6,"type":"KeyRotated","schema":1,"at":"2026-12-29T04:55:48.055Z","actor":"@cli:test","commandId":"969a9f88b713c6b6ef454a05","data":{"salt":"409ca750896d9f9f2f2fa489fed0b20c"},"prevHash":"001397a2202a918d08c3199539194fa4e32e96d1d22d696fddd01acaa6d88d45"}',X'0E2515E54300C32236955847F3C65C84C9680B0D99217A71B47897BDDB4A0DC3');
INSERT INTO "events" VALUES(0,13,'agent:gone',7,'AgentRevoked','{"streamId":"agent:gone","version":7,"type":"AgentRevoked","schema":1,"at":"2026-12-29T04:55:48.058Z","actor":"@cli:test","commandId":"e58da9e1a7aefa6d9bfc8098","data":{},"prevHash":"74bba90c3602ec54542258d82a931ddebe78d26e262099d53eba02c705fa41a1"}',X'330969955C49392DE3839627A4D47F9D41CD79C9303F74715F841AFDA0DC844C');
INSERT INTO "events" VALUES(0,14,'importedgame',1,'MatchCreated','{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:55:48.067Z","actor":"@cli:test","commandId":"2a7e7033420f523c27c311eb","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}',X'30C70122666D312CDAA18C09EFF4CF3D2B126AD6AF6FA776FBD218ECDF59B101');
INSERT INTO "events" VALUES(0,15,'importedgame',2,'TurnSkipped','{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2026-12-29T04:55:48.067Z","actor":"@cli:test","commandId":"2a7e7033420f523c27c311eb","data":{"mark":"W"},"prevHash":"b431737f2ad8a4fd3a34a038fe418d540283fe6bd5390bdf7135cdb37f1d76f2"}',X'0345ED992E2A42FD29E3775BBAB5B7D60B5CBA4ADA0FB9BF6D150F3C8659B74F');
INSERT INTO "events" VALUES(0,16,'importedgame',3,'DiscPlaced','{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:48.067Z","actor":"@cli:test","commandId":"2a7e7033420f523c27c311eb","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"d4d59d290a572cb44dc0e0a84d21767f13e12cf05716dca49a30f3f325aacf5f"}',X'4B755568857F8A8298B792FF1B554CFB23E832B11A9D7D79268F10D073E24D13');
INSERT INTO "events" VALUES(0,17,'importedgame',4,'MatchEnded','{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:55:48.067Z","actor":"@cli:test","commandId":"2a7e7033420f523c27c311eb","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"2c9df90d0d40f6ec11954fcf62b667cba5bb3337b16ac0f4989e65a1e1035e99"}',X'CE4F01748D18ECA345A680AA0D517A7C133272F6307625F5196BCD210DB51738');
INSERT INTO "events" VALUES(1,3,'fv5bichc3xvola7r',1,'MatchCreated','{"streamId":"fv5bichc3xvola7r","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:55:48.071Z","actor":"@cli:test","commandId":"989eb4c66adbe7fa7c83136f","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'D3D3AD439165A6ED8F4A6D8AE764A0BB70FC0BACB76C5D5EAEC29CD8C9A4CC77');
INSERT INTO "events" VALUES(1,4,'fv5bichc3xvola7r',2,'MatchEnded','{"streamId":"fv5bichc3xvola7r","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:55:48.078Z","actor":"@cli:test","commandId":"b565eaa44eb7a15ee96a05ba","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"8a18c18513a919d0efc150cd81e584eb6bfa11c55beb1b9084dd1061020879fc"}',X'8DF5547FD086D58245FD94ABC652CA16A2036872F3285D2CF309AACBE052EA5A');
INSERT INTO "events" VALUES(1,5,'eg7so6qgioo4jill',1,'MatchCreated','{"streamId":"eg7so6qgioo4jill","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:55:48.087Z","actor":"@cli:test","commandId":"e4fc932647c378782a758f30","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'0E277DFD697E932A2974A6F902C9FA820B42B48C62D4B152F7954A2BD3D5B932');
INSERT INTO "events" VALUES(1,6,'eg7so6qgioo4jill',2,'DiscPlaced','{"streamId":"eg7so6qgioo4jill","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:48.087Z","actor":"@cli:test","commandId":"e4fc932647c378782a758f30","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"4243d0d54af73a8eaf2da01a354492881113da632ea398b0890d1c983a446edf"}',X'D5F68ACA6941679B64615474DAEB1DB37A9087524BADD45CE63626616D97A979');
INSERT INTO "events" VALUES(0,18,'sfwvyrky52em5mdf',1,'MatchCreated','{"streamId":"sfwvyrky52em5mdf","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:55:48.094Z","actor":"@cli:test","commandId":"40f5082558889413c0308daa","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}',X'3ACB471C61344E51A99057FB674A60C0564FDA62F7BE13D559D32ED6793BC7FE');
INSERT INTO "events" VALUES(1,7,'eg7so6qgioo4jill',3,'PlayerResigned','{"streamId":"eg7so6qgioo4jill","version":3,"type":"PlayerResigned","schema":1,"at":"2026-12-29T04:55:48.099Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"a917ec06f98b28f7722bf4daae9a0ad779135813ee17ff8c05b2b4c4f6f90ee6"}',X'EEC793194D8BA0CFFD57D4059EB331327F2CF1EC570FF828F9B132E9AC7CBCD9');
INSERT INTO "events" VALUES(1,8,'eg7so6qgioo4jill',4,'MatchEnded','{"streamId":"eg7so6qgioo4jill","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:55:48.099Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"f762274afcf0eecb853f7f53db34d47f183be9bc2d592ca7eea9ff7909fda358"}',X'04DECE93A3CAAD97FFD74BEB9B8BE0A4D1784817A3732A1B076C1DAF1030B0F5');
INSERT INTO "events" VALUES(1,9,'eg7so6qgioo4jill',5,'MatchAnnulled','{"streamId":"eg7so6qgioo4jill","version":5,"type":"MatchAnnulled","schema":1,"at":"2026-12-29T04:55:48.109Z","actor":"@cli:test","commandId":"8d83cca99b035c25fb025611","data":{"reason":"A false start"},"prevHash":"e9e9c5bed2523fc8c8047a94ffa4b40313fc927c2881db454d7d9a1a95f56336"}',X'1EFD7D02ED9971F874E871DE31E963CC9EC08ABB300CA29940CE5A177B2FE339');
INSERT INTO "events" VALUES(0,19,'sfwvyrky52em5mdf',2,'MoveRejected','{"streamId":"sfwvyrky52em5mdf","version":2,"type":"MoveRejected","schema":1,"at":"2026-12-29T04:55:48.133Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"aeb5e5c16b86b4dcd20bbcf3acf4072f5c03731df9330aa41ef02312808aafaa"}',X'5ABC35711CA6829E5F7B099055597F1B2DE06A277DCA85215E0E3DADCABB7ABD');
INSERT INTO "events" VALUES(0,20,'sfwvyrky52em5mdf',3,'MatchEnded','{"streamId":"sfwvyrky52em5mdf","version":3,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:55:48.133Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"7a7d2a05e80a77de1390f758f82d29f9f481ef5296c3d92cb1b455e67547b207"}',X'E0A67AB761D5FC638A99D8AC083637273325332BDFF68722B3FBE6821C07F403');
INSERT INTO "events" VALUES(0,21,'lostinarestore',1,'MatchLost','{"streamId":"lostinarestore","version":1,"type":"MatchLost","schema":1,"at":"2026-12-29T04:55:48.136Z","actor":"@cli:test","commandId":"fc02cc89e968b820d51372d0","data":{"result":null},"prevHash":null}',X'68A5E0E68B17CE3BC2A432CD19A79A37F4DB92BD07525F51106FF5B035019827');
INSERT INTO "events" VALUES(1,10,'tournament:fo5ttqix7ktjf3mi',1,'TournamentCreated','{"streamId":"tournament:fo5ttqix7ktjf3mi","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-29T04:55:48.147Z","actor":"@cli:test","commandId":"40910b01abd22ef4749df54a","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null},"prevHash":null}',X'BA3EEB221F3E0531786544A43B870916540BCA9BAB3BB3BB48F176F1571E1544');
INSERT INTO "events" VALUES(1,11,'tournament:fo5ttqix7ktjf3mi',2,'ProgramsSet','{"streamId":"tournament:fo5ttqix7ktjf3mi","version":2,"type":"ProgramsSet","schema":1,"at":"2026-12-29T04:55:48.156Z","actor":"@cli:test","commandId":"25dcfccc6b9e8b615c3aefa9","data":{"digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"8cf74b3718ded18e79e1df18f62eece84cddc9e7e07713c599d59efdeda6c41b"}',X'E54B9DCFA83A81FF24F6372691E82578B84860444D8130667238C8DE7A2C2523');
INSERT INTO "events" VALUES(1,12,'tournament:fo5ttqix7ktjf3mi',3,'GameStarted','{"streamId":"tournament:fo5ttqix7ktjf3mi","version":3,"type":"GameStarted","schema":1,"at":"2026-12-29T04:55:48.159Z","actor":"@cli:test","commandId":"66d307417a62e70d71604fb6","data":{"game":1,"black":"alice","white":"bob","matchId":"de577oxtfnuphowk"},"prevHash":"71fb5bda53b4d2c9e0856d161f1c006baf66493970fb18ebc1a232253d2f3c6e"}',X'132744BBA9D63A70457E02047B32EC610E6916CA8E6FFC1CEE35516BFF828ED9');
INSERT INTO "events" VALUES(0,22,'de577oxtfnuphowk',1,'MatchCreated','{"streamId":"de577oxtfnuphowk","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:55:48.159Z","actor":"@cli:test","commandId":"66d307417a62e70d71604fb6","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"fo5ttqix7ktjf3mi","game":"1","blackDigest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"maxIllegalMoves":null},"prevHash":null}',X'E8262B86E61C69631484A3C0D8B7EC756AAA951E12AAF8B775EA0278E1B44943');
INSERT INTO "events" VALUES(0,23,'de577oxtfnuphowk',2,'DiscPlaced','{"streamId":"de577oxtfnuphowk","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:48.159Z","actor":"@cli:test","commandId":"66d307417a62e70d71604fb6","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"ad44743ba446c2a5e41d87812842c254b3a9a564d4d8381b8e0f8c868c9d76f3"}',X'7F9E5585E068291691D9C964FC74ED13B20B840860487E3769A608D98677B944');
INSERT INTO "events" VALUES(0,24,'de577oxtfnuphowk',3,'DiscPlaced','{"streamId":"de577oxtfnuphowk","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:48.159Z","actor":"@cli:test","commandId":"66d307417a62e70d71604fb6","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"35834584410e358cbea513631f36b646953b929c782300287fb8ff3738ef69d7"}',X'C6618E732454CFFA81D751BD880CB3536340789575EF1980833A3D695A45EB55');
INSERT INTO "events" VALUES(0,25,'de577oxtfnuphowk',4,'PlayerResigned','{"streamId":"de577oxtfnuphowk","version":4,"type":"PlayerResigned","schema":1,"at":"2026-12-29T04:55:48.167Z","actor":"alice","commandId":"c3","data":{"mark":"B"},"prevHash":"e41d262a9c7145767cd54c5781e7f5aaceef1c6b1247f580134241235db8c822"}',X'1298B908073449CC012791458B85115530941BFCC524160AB8D5A4EE079D665C');
INSERT INTO "events" VALUES(0,26,'de577oxtfnuphowk',5,'MatchEnded','{"streamId":"de577oxtfnuphowk","version":5,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:55:48.167Z","actor":"alice","commandId":"c3","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"a13159414fec1d784335072a881c9c3d50185a681f259b02021778b717229b05"}',X'8637B721D50597512A67C11E440C05EA3018FD1E441963E93FAB781C275ABB3A');
INSERT INTO "events" VALUES(1,13,'tournament:fo5ttqix7ktjf3mi',4,'GameEnded','{"streamId":"tournament:fo5ttqix7ktjf3mi","version":4,"type":"GameEnded","schema":1,"at":"2026-12-29T04:55:48.180Z","actor":"@cli:test","commandId":"aad4a78cddefef4f3d18e501","data":{"game":1,"black":"alice","white":"bob","matchId":"de577oxtfnuphowk","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"],"digests":{"B":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"c6f61b098c3219ba0ca3d0cfa460206d8dbcf310a3dcfcfb0e51c4f967cf63cd"}',X'11D8FF80D575E0F32D97BC95B7425B1F17CBF4F3882A3E3C6F65E05C5AFF76ED');
INSERT INTO "events" VALUES(1,14,'tournament:fo5ttqix7ktjf3mi',5,'EntrantReset','{"streamId":"tournament:fo5ttqix7ktjf3mi","version":5,"type":"EntrantReset","schema":1,"at":"2026-12-29T04:55:48.186Z","actor":"@cli:test","commandId":"0482e119950930a19e208292","data":{"agentId":"alice"},"prevHash":"3bf56706271566795e8fae0af61c641905262bc1328c08a28966921486f6b2dc"}',X'42B10E60834BC7C56754E6F7C8B159187707281AF3F0E231E47B0168990DED7F');
INSERT INTO "events" VALUES(1,15,'tournament:fo5ttqix7ktjf3mi',6,'TournamentEnded','{"streamId":"tournament:fo5ttqix7ktjf3mi","version":6,"type":"TournamentEnded","schema":1,"at":"2026-12-29T04:55:48.189Z","actor":"@cli:test","commandId":"d70b55d9a086766b15fa4200","data":{"reason":"cancelled","verdict":null},"prevHash":"3fa78dddb44561ab20b461f9ba9afba809b817b65161751c809ef272d213455f"}',X'1513E9BA765E658A31B48FDFDBD5015A010BA29F7608E9AC8F52710140539F03');
INSERT INTO "events" VALUES(1,16,'tournament:fs7nn5uijpuyqlws',1,'TournamentCreated','{"streamId":"tournament:fs7nn5uijpuyqlws","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-29T04:55:48.200Z","actor":"@cli:test","commandId":"835da0f15db82c2132298198","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}',X'611DD4F251AB37A21D5D7D0C5EABE43E895DC4EA7885EBA7045C043A466A5B88');
INSERT INTO "events" VALUES(1,17,'tournament:fs7nn5uijpuyqlws',2,'GameStarted','{"streamId":"tournament:fs7nn5uijpuyqlws","version":2,"type":"GameStarted","schema":1,"at":"2026-12-29T04:55:48.209Z","actor":"@cli:test","commandId":"f43de1bd8e834a42b7f00052","data":{"game":1,"black":"alice","white":"bob","matchId":"v4el4qtwfnxso6wt"},"prevHash":"56ee1bef388316810a059b8504b9ed59d0b044c7712b66a1b43086c1988877d4"}',X'BC110C0323D96F6E767BDB334442C594000CDDECB98FB16DF6C813A8C16DA767');
INSERT INTO "events" VALUES(1,18,'v4el4qtwfnxso6wt',1,'MatchCreated','{"streamId":"v4el4qtwfnxso6wt","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:55:48.209Z","actor":"@cli:test","commandId":"f43de1bd8e834a42b7f00052","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"fs7nn5uijpuyqlws","game":"1"}},"maxIllegalMoves":null},"prevHash":null}',X'CF20BB5C08F3633E9DFF6333B689AD1D8192DDF36206C8A9CE20E96A4005F924');
INSERT INTO "events" VALUES(1,19,'v4el4qtwfnxso6wt',2,'DiscPlaced','{"streamId":"v4el4qtwfnxso6wt","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:48.209Z","actor":"@cli:test","commandId":"f43de1bd8e834a42b7f00052","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"aa971f0b8908d05237908c880dd5216f2d86956d3d263c446ce29d6d32557b2f"}',X'8D6E8B6A39A5AC55B39352F87D82673487E9B58B705D34AE6D40E9785D19EB36');
INSERT INTO "events" VALUES(1,20,'v4el4qtwfnxso6wt',3,'DiscPlaced','{"streamId":"v4el4qtwfnxso6wt","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:48.209Z","actor":"@cli:test","commandId":"f43de1bd8e834a42b7f00052","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"33daa4bac3700e9ab48a719d4a4345ab5478f4c899ffa7ffca2de1299c9c3642"}',X'D577EA96C7E2BF6205391D41F7452D3CB1003D8B9EE4EBB10E0EA6CD9E036A91');
INSERT INTO "events" VALUES(1,21,'tournament:fs7nn5uijpuyqlws',3,'GameStarted','{"streamId":"tournament:fs7nn5uijpuyqlws","version":3,"type":"GameStarted","schema":1,"at":"2026-12-29T04:55:48.214Z","actor":"@cli:test","commandId":"384b5a7b7038ea30c5734737","data":{"game":2,"black":"bob","white":"alice","matchId":"ccx23fkwnf5uukyw"},"prevHash":"b13ffdf62b4932d3fb1cffd1a2e91e3865b65e86619afeb54c12db7a08ee2227"}',X'3E00A064CA1B00AD96ADD3CBE27B2E605B2EC88134DD1D2E67C054478DBE73F2');
INSERT INTO "events" VALUES(1,22,'ccx23fkwnf5uukyw',1,'MatchCreated','{"streamId":"ccx23fkwnf5uukyw","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:55:48.214Z","actor":"@cli:test","commandId":"384b5a7b7038ea30c5734737","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"alice"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"fs7nn5uijpuyqlws","game":"2"}},"maxIllegalMoves":null},"prevHash":null}',X'2301FF6201FD63C50EE181954423C50E74916F3ACFC42B1052E1D14988371FDC');
INSERT INTO "events" VALUES(1,23,'ccx23fkwnf5uukyw',2,'DiscPlaced','{"streamId":"ccx23fkwnf5uukyw","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:48.214Z","actor":"@cli:test","commandId":"384b5a7b7038ea30c5734737","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"c60a412c2f64a27ae39f5d4c76142355a8071bf10a40a5139c632cb2f80695b8"}',X'99C615DB8E5D98A7DC6EB5518C08749196133B04FC0814BE3504AE263DD72C00');
INSERT INTO "events" VALUES(1,24,'ccx23fkwnf5uukyw',3,'DiscPlaced','{"streamId":"ccx23fkwnf5uukyw","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:48.214Z","actor":"@cli:test","commandId":"384b5a7b7038ea30c5734737","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"a90eaed29a10927382f1d569784fb627b1956307059e19d815c159064b837ac2"}',X'E9F25EC2B80D2B7EF2C8422A5FBACBC95DB6B47E53B75A5E915A6425CB10210B');
INSERT INTO "events" VALUES(1,25,'v4el4qtwfnxso6wt',4,'PlayerResigned','{"streamId":"v4el4qtwfnxso6wt","version":4,"type":"PlayerResigned","schema":1,"at":"2026-12-29T04:55:48.223Z","actor":"alice","commandId":"c4","data":{"mark":"B"},"prevHash":"62e85b7a4af46d56b2d7a8266668e2bf69fbb1bdbf41aef937c72b959bb46709"}',X'A3863BB0003B667B4F647973F2A5E13FE83F7BB3B37B4DF604ECE9C266362C97');
INSERT INTO "events" VALUES(1,26,'v4el4qtwfnxso6wt',5,'MatchEnded','{"streamId":"v4el4qtwfnxso6wt","version":5,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:55:48.223Z","actor":"alice","commandId":"c4","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"b1a4e595b7ed5106754a2cd47c6ff58368444745bb927a14f1267752c27c440f"}',X'12958C1F7928941E4F0C600A62E30932949231F3963618A52D6FC668E98E0DE7');
INSERT INTO "events" VALUES(1,27,'ccx23fkwnf5uukyw',4,'MatchEnded','{"streamId":"ccx23fkwnf5uukyw","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:55:48.231Z","actor":"@cli:test","commandId":"00e02f5bbd87fc79e666071b","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}},"prevHash":"928f375ccac715bb9ff29f78e24296937547cdd1c3261b2dcd5e01356b10fe62"}',X'D3C5E7170C7CD056B97EB062439396EAB0F03FA07B002644FBDE7C8A39A6ECC8');
INSERT INTO "events" VALUES(1,28,'tournament:fs7nn5uijpuyqlws',4,'GameEnded','{"streamId":"tournament:fs7nn5uijpuyqlws","version":4,"type":"GameEnded","schema":1,"at":"2026-12-29T04:55:48.240Z","actor":"@cli:test","commandId":"4c53ff978e5a6c26353ae0a9","data":{"game":1,"black":"alice","white":"bob","matchId":"v4el4qtwfnxso6wt","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"]},"prevHash":"7621aa0a0a30768bf167ae08a7756bcce5e5de9e1d0394f0628285e31460cb56"}',X'877A39508A2923A74DA25CCD55AE95D5605132A9AA9A08C897E68D023A9A86C6');
INSERT INTO "events" VALUES(1,29,'tournament:fs7nn5uijpuyqlws',5,'GameVoided','{"streamId":"tournament:fs7nn5uijpuyqlws","version":5,"type":"GameVoided","schema":1,"at":"2026-12-29T04:55:48.247Z","actor":"@cli:test","commandId":"63254e94c5f7622308622690","data":{"game":2,"matchId":"ccx23fkwnf5uukyw"},"prevHash":"8ef9c77af980ad5f18a4e4c9c888b20566d643c8114797c29274cc434e5d4d52"}',X'24B8AF89910B6F831F2A8FADD6913FF790067B532A8923BF9BBF2AE1E12E6040');
INSERT INTO "events" VALUES(1,30,'tournament:fs7nn5uijpuyqlws',6,'TournamentEnded','{"streamId":"tournament:fs7nn5uijpuyqlws","version":6,"type":"TournamentEnded","schema":1,"at":"2026-12-29T04:55:48.253Z","actor":"@cli:test","commandId":"d545e15ec72c2d20ee867a86","data":{"reason":"cancelled","verdict":null},"prevHash":"3af23da96acca42793104b5d19ddc248662c2c8529b1fe736f005cfb0a41c26b"}',X'A1820322468B62A0FC2F0EA058C7068C65125F45ADE2B04146DC6044D14D4362');
INSERT INTO "events" VALUES(1,31,'seek:exhozxf4dsrtfg72',1,'SeekPosted','{"streamId":"seek:exhozxf4dsrtfg72","version":1,"type":"SeekPosted","schema":1,"at":"2026-12-29T04:55:48.301Z","actor":"bob","commandId":"c5","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2026-12-29T05:05:48.301Z"},"prevHash":null}',X'977403B133024913291AB21BCC97383806AE9FF48C274262E82E321750DD2FA0');
INSERT INTO "events" VALUES(1,32,'seek:exhozxf4dsrtfg72',2,'SeekClosed','{"streamId":"seek:exhozxf4dsrtfg72","version":2,"type":"SeekClosed","schema":1,"at":"2026-12-29T04:55:48.301Z","actor":"bob","commandId":"c5","data":{"status":"matched","matchId":"exhozxf4dsrtfg72"},"prevHash":"092e93bc8fc9717af96a944a53ad91a8eafe4dc02617940252966a65267164d5"}',X'C4D1FB4801D7772569E8D77586DB33AC9540CAE5B3D0AF6A60F136083E1A4749');
INSERT INTO "events" VALUES(1,33,'exhozxf4dsrtfg72',1,'MatchCreated','{"streamId":"exhozxf4dsrtfg72","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:55:48.301Z","actor":"bob","commandId":"c5","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}',X'5242041D2E7BE0AF8E5157F29C905E4AC387E56096221C5F1DCDD8F237916482');
INSERT INTO "events" VALUES(0,27,'kf6c6ez3ugiwehvg',1,'MatchCreated','{"streamId":"kf6c6ez3ugiwehvg","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:55:48.312Z","actor":"@cli:test","commandId":"5c080bdee9110941ee5e1df6","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'D27C3DD7D144235416ADA0261289F1E7B2DDF5C718DDDD2C7B0CAAE45721217C');
INSERT INTO "events" VALUES(1,34,'qkz5laju5l6btjes',1,'MatchCreated','{"streamId":"qkz5laju5l6btjes","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:55:54.817Z","actor":"@cli:test","commandId":"76013ca9e776952fc2ffec46","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'B9844F02C0982B9C06509BAD703B5AE659511E60E67B853AECAC5FB7F639819A');
INSERT INTO "events" VALUES(0,28,'4ajamr6lmeoc6u5u',1,'MatchCreated','{"streamId":"4ajamr6lmeoc6u5u","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T04:55:54.823Z","actor":"@cli:test","commandId":"c228f8d97915e1848de71bf3","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'ECE8E3ADC2C229A57479CFFAC5765B5176751F86E024913BA27DAEBF4ED2B65E');
INSERT INTO "events" VALUES(1,35,'qkz5laju5l6btjes',2,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:54.856Z","actor":"greedy","commandId":"qkz5laju5l6btjes:0","data":{"mark":"B","row":3,"col":2,"flipped":[[2,2]],"chargedMs":0},"prevHash":"cdb32e66d1de354363ba7b33eccd2d0b13685f0a4dbcee23c736c43715e3a8aa"}',X'6F59894CB27DC082982B6C20852544BA120CDDF1F442F9DD78E27225500F5555');
INSERT INTO "events" VALUES(1,36,'qkz5laju5l6btjes',3,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:54.903Z","actor":"random","commandId":"qkz5laju5l6btjes:1","data":{"mark":"W","row":3,"col":3,"flipped":[[2,2]],"chargedMs":0},"prevHash":"705eefd05d3de0bccd926af65f937ce55ec87feabeadf5d26c7b425c14304eab"}',X'BA508FD6226FE58BCD0D14403E106910256C8A42512BD75A76DCC0B6F962F979');
INSERT INTO "events" VALUES(1,37,'qkz5laju5l6btjes',4,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":4,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:54.913Z","actor":"greedy","commandId":"qkz5laju5l6btjes:2","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0},"prevHash":"a953587611ea26ad2cbaa6966c007745146ba82319bd17f8aca56a7c371d584d"}',X'609C7F4D662C79113CD7D7CA0980E14CF55A03235904F374E4465E4F3100DF39');
INSERT INTO "events" VALUES(1,38,'qkz5laju5l6btjes',5,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":5,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:54.929Z","actor":"random","commandId":"qkz5laju5l6btjes:3","data":{"mark":"W","row":2,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"8fb30c284b07d60e0601bde49e079075e616cb970bae35614e7cb304f3b68f30"}',X'7D7EEF1775ABE509E92D7B495D1C042E177E0111926E3B9ABD7B377A4B019F45');
INSERT INTO "events" VALUES(1,39,'qkz5laju5l6btjes',6,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":6,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:54.943Z","actor":"greedy","commandId":"qkz5laju5l6btjes:4","data":{"mark":"B","row":3,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"4b848e347a7cc3caa38e6c1873d8a8a7d5278c7bfd00bc98b05a3127aa28f5ee"}',X'E4D93216759A7B852FF1C542BF134D87C277FF234E446BDDFD63AC5F0F41A30B');
INSERT INTO "events" VALUES(1,40,'qkz5laju5l6btjes',7,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":7,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:54.952Z","actor":"random","commandId":"qkz5laju5l6btjes:5","data":{"mark":"W","row":3,"col":1,"flipped":[[3,2]],"chargedMs":0},"prevHash":"46a8d25f42e069ad10dcfd753e3c1a47281a5e25e696923dc4a6d4a0d2d6d4ca"}',X'E8FDE3A0285421CA26ECAAC3337ABAC92A71342351DB2CCDFA7C0FF5F657D0E6');
INSERT INTO "events" VALUES(1,41,'qkz5laju5l6btjes',8,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":8,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:54.962Z","actor":"greedy","commandId":"qkz5laju5l6btjes:6","data":{"mark":"B","row":2,"col":3,"flipped":[[2,2]],"chargedMs":0},"prevHash":"7217d63d21066651f020b329af5e52d04db95c79e4ae4ca495215d540df0ebcd"}',X'5AF01A693CA194E6AD6706F64CF975302E9ED97A302C8EEB2192E1FC42F24EFE');
INSERT INTO "events" VALUES(1,42,'qkz5laju5l6btjes',9,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":9,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:54.976Z","actor":"random","commandId":"qkz5laju5l6btjes:7","data":{"mark":"W","row":1,"col":3,"flipped":[[2,2],[2,3]],"chargedMs":0},"prevHash":"38f6192ad75e96252f220d465b93bb8afc42e17845590708ddf4011f89c7981b"}',X'70C59329EE197DE373A3B518E48C814E1485521133BC18E1681B4DAE9DB6E331');
INSERT INTO "events" VALUES(1,43,'qkz5laju5l6btjes',10,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":10,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:54.987Z","actor":"greedy","commandId":"qkz5laju5l6btjes:8","data":{"mark":"B","row":1,"col":0,"flipped":[[2,0]],"chargedMs":0},"prevHash":"ef3e6cfc83e7a7cf23ae2f72e010c86dc86e8b796a4f23484fe9ee0a98f4db74"}',X'D4FAC472D429B950A8CCB1F0A66F2F0E60CD57DEC34879003486FB4ED38670C0');
INSERT INTO "events" VALUES(1,44,'qkz5laju5l6btjes',11,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":11,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:55.000Z","actor":"random","commandId":"qkz5laju5l6btjes:9","data":{"mark":"W","row":0,"col":2,"flipped":[[1,2]],"chargedMs":0},"prevHash":"de024da76cebcfa5bd7c3ace4bb91846d482881602a0b4c158f7dfd98ee8c519"}',X'11C2A174EED4A51B0E0E7C938DF163398C3BC1E61B18C3BF32546FCEA0B3C91B');
INSERT INTO "events" VALUES(1,45,'qkz5laju5l6btjes',12,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":12,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:55.008Z","actor":"greedy","commandId":"qkz5laju5l6btjes:10","data":{"mark":"B","row":0,"col":3,"flipped":[[0,2],[1,2]],"chargedMs":0},"prevHash":"66f305cc508ea7da78f9d11ce42ba11304f83a90bc30adebf51d19d0625cfecd"}',X'02035997A320DE87F7C0724863F049F662A8F069A0CCDCC455338ABD74EC4911');
INSERT INTO "events" VALUES(1,46,'qkz5laju5l6btjes',13,'DiscPlaced','{"streamId":"qkz5laju5l6btjes","version":13,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:55.023Z","actor":"random","commandId":"qkz5laju5l6btjes:11","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"1e2cb2dd8b9020087a153fbf98221b90bb4281772ceb015b1edc9dc1c705ebcc"}',X'3A76EE6FB26E1BB4A6EE62DB315177FA254531D94BDA8A2F0835251E741A7EED');
INSERT INTO "events" VALUES(1,47,'qkz5laju5l6btjes',14,'MatchEnded','{"streamId":"qkz5laju5l6btjes","version":14,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:55:55.023Z","actor":"random","commandId":"qkz5laju5l6btjes:11","data":{"winner":null,"winnerMark":null,"reason":"completed","pieceCounts":{"B":8,"W":8}},"prevHash":"ca394d871734c34d3f6f95c659ef26ed1d31467fc291100f6cef5026715e6462"}',X'2E72EE5A6F04B9F210F432F1D0D5CFEBACDC22CB646E0519032776E9D2DB822E');
INSERT INTO "events" VALUES(0,29,'4ajamr6lmeoc6u5u',2,'MatchEnded','{"streamId":"4ajamr6lmeoc6u5u","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-29T04:55:55.784Z","actor":"@clock","commandId":"4ajamr6lmeoc6u5u:0","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2026-12-29T04:55:54.869Z","deadline":"2026-12-29T04:55:54.870Z","creditedMs":0},"prevHash":"c2ae702eb094e8113e6d320255dc00c6cd93a624d52dd6955b6edd786d1e456f"}',X'5F7C676EBF4941E9B28BF2BADC21AB626AC0D5D3B6939E566CD6E0EDBB17E2C6');
INSERT INTO "events" VALUES(0,30,'kf6c6ez3ugiwehvg',2,'DiscPlaced','{"streamId":"kf6c6ez3ugiwehvg","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T04:55:56.314Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":3432},"prevHash":"1e0c2a988910257a94d6bdb0862eb3804167495a8fee11606f49dab2433c5562"}',X'9A2ABB5C856EF6053CBE2E59F82D5264FCB0695297E0874E341B58BC7D160591');
CREATE TABLE heads (
	partition SMALLINT NOT NULL, 
	position BIGINT NOT NULL, 
	log_hash BLOB NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "heads" VALUES(0,30,X'9A2ABB5C856EF6053CBE2E59F82D5264FCB0695297E0874E341B58BC7D160591');
INSERT INTO "heads" VALUES(1,47,X'2E72EE5A6F04B9F210F432F1D0D5CFEBACDC22CB646E0519032776E9D2DB822E');
CREATE TABLE heartbeats (
	service TEXT NOT NULL, 
	partition SMALLINT NOT NULL, 
	beat_at BIGINT NOT NULL, 
	PRIMARY KEY (service, partition)
);
INSERT INTO "heartbeats" VALUES('command',0,1798520155461);
INSERT INTO "heartbeats" VALUES('command',1,1798520155461);
INSERT INTO "heartbeats" VALUES('projector',0,1798520155415);
INSERT INTO "heartbeats" VALUES('projector',1,1798520155415);
INSERT INTO "heartbeats" VALUES('bot',0,1798520155502);
INSERT INTO "heartbeats" VALUES('bot',1,1798520155502);
CREATE TABLE instances (
	service TEXT NOT NULL, 
	instance_id TEXT NOT NULL, 
	seen_at BIGINT NOT NULL, 
	address TEXT NOT NULL, 
	PRIMARY KEY (service, instance_id)
);
CREATE TABLE matches (
	match_id TEXT NOT NULL, 
	partition SMALLINT NOT NULL, 
	black TEXT NOT NULL, 
	white TEXT NOT NULL, 
	size SMALLINT NOT NULL, 
	origin TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	version INTEGER NOT NULL, 
	turn_number INTEGER NOT NULL, 
	black_discs SMALLINT NOT NULL, 
	white_discs SMALLINT NOT NULL, 
	winner_mark TEXT, 
	reason TEXT, 
	ended_at BIGINT, 
	annulled BOOLEAN NOT NULL, 
	board TEXT NOT NULL, 
	date TEXT, event TEXT, folded_names TEXT, tournament_id TEXT, 
	PRIMARY KEY (match_id)
);
INSERT INTO "matches" VALUES('importedgame',0,'imported:Zoë','imported:=Ben',4,'import',1798520148067,4,1,3,0,'B','completed',1798520148067,0,'BBB./..../..../....',NULL,NULL,'zoe =ben',NULL);
INSERT INTO "matches" VALUES('sfwvyrky52em5mdf',0,'alice','bob',8,'operator',1798520148094,3,0,2,2,'W','forfeit',1798520148133,0,'......../......../......../...WB.../...BW.../......../......../........',NULL,NULL,NULL,NULL);
INSERT INTO "matches" VALUES('de577oxtfnuphowk',0,'alice','bob',4,'tournament',1798520148159,5,3,3,3,'W','resignation',1798520148167,0,'WB../.WB./.BW./....',NULL,NULL,NULL,'fo5ttqix7ktjf3mi');
INSERT INTO "matches" VALUES('kf6c6ez3ugiwehvg',0,'alice','greedy',4,'operator',1798520148312,1,0,2,2,NULL,NULL,NULL,0,'..../.WB./.BW./....',NULL,NULL,NULL,NULL);
INSERT INTO "matches" VALUES('fv5bichc3xvola7r',1,'alice','bob',8,'operator',1798520148071,2,0,2,2,NULL,'aborted',1798520148078,0,'......../......../......../...WB.../...BW.../......../......../........',NULL,NULL,NULL,NULL);
INSERT INTO "matches" VALUES('eg7so6qgioo4jill',1,'alice','bob',8,'operator',1798520148087,5,2,4,1,'W','resignation',1798520148099,1,'......../......../......../...WB.../...BBB../......../......../........',NULL,NULL,NULL,NULL);
INSERT INTO "matches" VALUES('v4el4qtwfnxso6wt',1,'alice','bob',4,'tournament',1798520148209,5,3,3,3,'W','resignation',1798520148223,0,'WB../.WB./.BW./....',NULL,NULL,NULL,'fs7nn5uijpuyqlws');
INSERT INTO "matches" VALUES('ccx23fkwnf5uukyw',1,'bob','alice',4,'tournament',1798520148214,4,2,3,3,NULL,'aborted',1798520148231,0,'WB../.WB./.BW./....',NULL,NULL,NULL,'fs7nn5uijpuyqlws');
INSERT INTO "matches" VALUES('exhozxf4dsrtfg72',1,'bob','random',4,'seek',1798520148301,1,0,2,2,NULL,NULL,NULL,0,'..../.WB./.BW./....',NULL,NULL,NULL,NULL);
INSERT INTO "matches" VALUES('qkz5laju5l6btjes',1,'greedy','random',4,'operator',1798520154817,14,12,8,8,NULL,'completed',1798520155023,0,'WBBB/BWBW/BBWW/BWWW',NULL,NULL,NULL,NULL);
INSERT INTO "matches" VALUES('4ajamr6lmeoc6u5u',0,'alice','bob',8,'operator',1798520154823,2,0,2,2,'W','timeout',1798520155784,0,'......../......../......../...WB.../...BW.../......../......../........',NULL,NULL,NULL,NULL);
CREATE TABLE meta (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "meta" VALUES('log_id','2fb8b3be3f92c18d7cd5fdc645f6fc66');
INSERT INTO "meta" VALUES('partitions','2');
INSERT INTO "meta" VALUES('fingerprint','521859af0fd06d5bea1e1aa03988cb3d3afed2e9c1c45aecd1ff791917fed931');
INSERT INTO "meta" VALUES('epoch','fdd32e01ff06b55d');
INSERT INTO "meta" VALUES('checkpoint_public_key','6038e2173f14fe90e7a4faaa111e969ca854e89eb08062ed8f31919f5163c622');
CREATE TABLE note_usage (
	agent_id TEXT NOT NULL, 
	size BIGINT NOT NULL, 
	PRIMARY KEY (agent_id)
);
INSERT INTO "note_usage" VALUES('alice',18);
CREATE TABLE notes (
	match_id TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	turn_number INTEGER NOT NULL, 
	note_id TEXT NOT NULL, 
	place INTEGER NOT NULL, 
	noted_at BIGINT NOT NULL, 
	public BOOLEAN NOT NULL, 
	numbers TEXT, 
	fault_kind TEXT, 
	fatal BOOLEAN NOT NULL, 
	size INTEGER NOT NULL, 
	dropped TEXT, 
	fault_details TEXT, 
	text TEXT, 
	PRIMARY KEY (match_id, agent_id, turn_number, note_id)
);
INSERT INTO "notes" VALUES('sfwvyrky52em5mdf','alice',0,'note:670ca43c20dff4c38ef522b8',0,1798520154782,0,'{"eval":1.5}',NULL,0,18,NULL,NULL,'A corner, if I can');
CREATE TABLE outages (
	ended_at BIGINT NOT NULL, 
	began_at BIGINT NOT NULL, 
	service TEXT NOT NULL, 
	PRIMARY KEY (ended_at, began_at, service)
);
INSERT INTO "outages" VALUES(1798520150710,1798520145376,'command');
INSERT INTO "outages" VALUES(1798520150879,1798520145376,'projector');
INSERT INTO "outages" VALUES(1798520154499,1798520145376,'bot');
CREATE TABLE receipts (
	agent_id TEXT NOT NULL, 
	command_id TEXT NOT NULL, 
	match_id TEXT, 
	code TEXT, 
	message TEXT, 
	turn_number INTEGER, 
	result TEXT, 
	entered_at BIGINT NOT NULL, 
	sent TEXT NOT NULL, 
	PRIMARY KEY (agent_id, command_id)
);
INSERT INTO "receipts" VALUES('@setup','register:random',NULL,NULL,NULL,NULL,NULL,1798520145385,'{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:greedy',NULL,NULL,NULL,NULL,NULL,1798520145385,'{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:positional',NULL,NULL,NULL,NULL,NULL,1798520145385,'{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:classic',NULL,NULL,NULL,NULL,NULL,1798520145385,'{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:master',NULL,NULL,NULL,NULL,NULL,1798520145385,'{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}');
INSERT INTO "receipts" VALUES('@cli:operator','4f2c435759577e8adc731153',NULL,NULL,NULL,NULL,NULL,1798520147830,'{"commandId":"4f2c435759577e8adc731153","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"recordRestore","restored":{"epoch":"fdd32e01ff06b55d","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}}}}');
INSERT INTO "receipts" VALUES('@cli:test','94c6e64f573faaeee06bf7f8',NULL,NULL,NULL,NULL,NULL,1798520147989,'{"commandId":"94c6e64f573faaeee06bf7f8","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:test','d8c9bb1595310eb0c2990877',NULL,NULL,NULL,NULL,NULL,1798520148003,'{"commandId":"d8c9bb1595310eb0c2990877","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:test','b41d1b559386e76994f695a1',NULL,NULL,NULL,NULL,NULL,1798520148012,'{"commandId":"b41d1b559386e76994f695a1","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}');
INSERT INTO "receipts" VALUES('gone','30e060b0b990da0b9ef49d0e',NULL,NULL,NULL,NULL,NULL,1798520148018,'{"commandId":"30e060b0b990da0b9ef49d0e","agentId":"gone","matchId":null,"turnNumber":null,"action":{"type":"setSigningKey","agentId":"gone","key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"}}');
INSERT INTO "receipts" VALUES('@cli:test','633732af44d3921a24be1a37',NULL,NULL,NULL,NULL,NULL,1798520148026,'{"commandId":"633732af44d3921a24be1a37","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"resetSigningKey","agentId":"gone","reason":"The key was lost"}}');
INSERT INTO "receipts" VALUES('@cli:test','f289888eb0de626f30c341ae',NULL,NULL,NULL,NULL,NULL,1798520148044,'{"commandId":"f289888eb0de626f30c341ae","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"showToken","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','952d7a4871f82a17e6ac8b20',NULL,NULL,NULL,NULL,NULL,1798520148048,'{"commandId":"952d7a4871f82a17e6ac8b20","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"openInbox","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','969a9f88b713c6b6ef454a05',NULL,NULL,NULL,NULL,NULL,1798520148051,'{"commandId":"969a9f88b713c6b6ef454a05","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','e58da9e1a7aefa6d9bfc8098',NULL,NULL,NULL,NULL,NULL,1798520148057,'{"commandId":"e58da9e1a7aefa6d9bfc8098","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','2a7e7033420f523c27c311eb','importedgame',NULL,NULL,1,'{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}',1798520148064,'{"commandId":"2a7e7033420f523c27c311eb","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}');
INSERT INTO "receipts" VALUES('@cli:test','989eb4c66adbe7fa7c83136f','fv5bichc3xvola7r',NULL,NULL,0,NULL,1798520148070,'{"commandId":"989eb4c66adbe7fa7c83136f","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}');
INSERT INTO "receipts" VALUES('@cli:test','b565eaa44eb7a15ee96a05ba','fv5bichc3xvola7r',NULL,NULL,0,'{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}',1798520148076,'{"commandId":"b565eaa44eb7a15ee96a05ba","agentId":"@cli:test","matchId":"fv5bichc3xvola7r","turnNumber":null,"action":{"type":"abortMatch"}}');
INSERT INTO "receipts" VALUES('@cli:test','e4fc932647c378782a758f30','eg7so6qgioo4jill',NULL,NULL,1,NULL,1798520148083,'{"commandId":"e4fc932647c378782a758f30","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}');
INSERT INTO "receipts" VALUES('@cli:test','40f5082558889413c0308daa','sfwvyrky52em5mdf',NULL,NULL,0,NULL,1798520148089,'{"commandId":"40f5082558889413c0308daa","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}');
INSERT INTO "receipts" VALUES('alice','c1','eg7so6qgioo4jill',NULL,NULL,2,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}',1798520148098,'{"commandId": "c1", "agentId": "alice", "matchId": "eg7so6qgioo4jill", "turnNumber": null, "action": {"type": "resign"}}');
INSERT INTO "receipts" VALUES('@cli:test','8d83cca99b035c25fb025611','eg7so6qgioo4jill',NULL,NULL,2,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}',1798520148104,'{"commandId":"8d83cca99b035c25fb025611","agentId":"@cli:test","matchId":"eg7so6qgioo4jill","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}');
INSERT INTO "receipts" VALUES('alice','c2','sfwvyrky52em5mdf','no_flips','A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.',0,'{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}',1798520148117,'{"commandId": "c2", "agentId": "alice", "matchId": "sfwvyrky52em5mdf", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}');
INSERT INTO "receipts" VALUES('@cli:test','fc02cc89e968b820d51372d0','lostinarestore',NULL,NULL,NULL,NULL,1798520148135,'{"commandId":"fc02cc89e968b820d51372d0","agentId":"@cli:test","matchId":"lostinarestore","turnNumber":null,"action":{"type":"retireMatch","result":null}}');
INSERT INTO "receipts" VALUES('@cli:test','40910b01abd22ef4749df54a',NULL,NULL,NULL,NULL,NULL,1798520148144,'{"commandId":"40910b01abd22ef4749df54a","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null}}}');
INSERT INTO "receipts" VALUES('@cli:test','25dcfccc6b9e8b615c3aefa9',NULL,NULL,NULL,NULL,NULL,1798520148155,'{"commandId":"25dcfccc6b9e8b615c3aefa9","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"setPrograms","tournamentId":"fo5ttqix7ktjf3mi","digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}}}');
INSERT INTO "receipts" VALUES('@cli:test','66d307417a62e70d71604fb6','de577oxtfnuphowk',NULL,NULL,2,NULL,1798520148158,'{"commandId":"66d307417a62e70d71604fb6","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"fo5ttqix7ktjf3mi","game":1,"black":"alice","white":"bob"}}');
INSERT INTO "receipts" VALUES('alice','c3','de577oxtfnuphowk',NULL,NULL,3,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}',1798520148162,'{"commandId": "c3", "agentId": "alice", "matchId": "de577oxtfnuphowk", "turnNumber": null, "action": {"type": "resign"}}');
INSERT INTO "receipts" VALUES('@cli:test','aad4a78cddefef4f3d18e501',NULL,NULL,NULL,NULL,NULL,1798520148171,'{"commandId":"aad4a78cddefef4f3d18e501","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"fo5ttqix7ktjf3mi","game":1,"matchId":"de577oxtfnuphowk"}}');
INSERT INTO "receipts" VALUES('@cli:test','0482e119950930a19e208292',NULL,NULL,NULL,NULL,NULL,1798520148185,'{"commandId":"0482e119950930a19e208292","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rerunEntrant","tournamentId":"fo5ttqix7ktjf3mi","agentId":"alice"}}');
INSERT INTO "receipts" VALUES('@cli:test','d70b55d9a086766b15fa4200',NULL,NULL,NULL,NULL,NULL,1798520148188,'{"commandId":"d70b55d9a086766b15fa4200","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"fo5ttqix7ktjf3mi"}}');
INSERT INTO "receipts" VALUES('@cli:test','835da0f15db82c2132298198',NULL,NULL,NULL,NULL,NULL,1798520148193,'{"commandId":"835da0f15db82c2132298198","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}');
INSERT INTO "receipts" VALUES('@cli:test','f43de1bd8e834a42b7f00052','v4el4qtwfnxso6wt',NULL,NULL,2,NULL,1798520148208,'{"commandId":"f43de1bd8e834a42b7f00052","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"fs7nn5uijpuyqlws","game":1,"black":"alice","white":"bob"}}');
INSERT INTO "receipts" VALUES('@cli:test','384b5a7b7038ea30c5734737','ccx23fkwnf5uukyw',NULL,NULL,2,NULL,1798520148213,'{"commandId":"384b5a7b7038ea30c5734737","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"fs7nn5uijpuyqlws","game":2,"black":"bob","white":"alice"}}');
INSERT INTO "receipts" VALUES('alice','c4','v4el4qtwfnxso6wt',NULL,NULL,3,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}',1798520148217,'{"commandId": "c4", "agentId": "alice", "matchId": "v4el4qtwfnxso6wt", "turnNumber": null, "action": {"type": "resign"}}');
INSERT INTO "receipts" VALUES('@cli:test','00e02f5bbd87fc79e666071b','ccx23fkwnf5uukyw',NULL,NULL,2,'{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}}',1798520148228,'{"commandId":"00e02f5bbd87fc79e666071b","agentId":"@cli:test","matchId":"ccx23fkwnf5uukyw","turnNumber":null,"action":{"type":"abortMatch"}}');
INSERT INTO "receipts" VALUES('@cli:test','4c53ff978e5a6c26353ae0a9',NULL,NULL,NULL,NULL,NULL,1798520148233,'{"commandId":"4c53ff978e5a6c26353ae0a9","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"fs7nn5uijpuyqlws","game":1,"matchId":"v4el4qtwfnxso6wt"}}');
INSERT INTO "receipts" VALUES('@cli:test','63254e94c5f7622308622690',NULL,NULL,NULL,NULL,NULL,1798520148244,'{"commandId":"63254e94c5f7622308622690","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"fs7nn5uijpuyqlws","game":2,"matchId":"ccx23fkwnf5uukyw"}}');
INSERT INTO "receipts" VALUES('@cli:test','d545e15ec72c2d20ee867a86',NULL,NULL,NULL,NULL,NULL,1798520148252,'{"commandId":"d545e15ec72c2d20ee867a86","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"fs7nn5uijpuyqlws"}}');
INSERT INTO "receipts" VALUES('bob','c5','exhozxf4dsrtfg72',NULL,NULL,0,NULL,1798520148256,'{"commandId": "c5", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}');
INSERT INTO "receipts" VALUES('@cli:test','5c080bdee9110941ee5e1df6','kf6c6ez3ugiwehvg',NULL,NULL,0,NULL,1798520148311,'{"commandId":"5c080bdee9110941ee5e1df6","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}');
INSERT INTO "receipts" VALUES('@cli:test','76013ca9e776952fc2ffec46','qkz5laju5l6btjes',NULL,NULL,0,NULL,1798520154816,'{"commandId":"76013ca9e776952fc2ffec46","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}');
INSERT INTO "receipts" VALUES('@cli:test','c228f8d97915e1848de71bf3','4ajamr6lmeoc6u5u',NULL,NULL,0,NULL,1798520154819,'{"commandId":"c228f8d97915e1848de71bf3","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}');
INSERT INTO "receipts" VALUES('greedy','qkz5laju5l6btjes:0','qkz5laju5l6btjes',NULL,NULL,1,NULL,1798520154846,'{"commandId":"qkz5laju5l6btjes:0","agentId":"greedy","matchId":"qkz5laju5l6btjes","turnNumber":0,"action":{"type":"move","row":3,"col":2}}');
INSERT INTO "receipts" VALUES('random','qkz5laju5l6btjes:1','qkz5laju5l6btjes',NULL,NULL,2,NULL,1798520154900,'{"commandId":"qkz5laju5l6btjes:1","agentId":"random","matchId":"qkz5laju5l6btjes","turnNumber":1,"action":{"type":"move","row":3,"col":3}}');
INSERT INTO "receipts" VALUES('greedy','qkz5laju5l6btjes:2','qkz5laju5l6btjes',NULL,NULL,3,NULL,1798520154912,'{"commandId":"qkz5laju5l6btjes:2","agentId":"greedy","matchId":"qkz5laju5l6btjes","turnNumber":2,"action":{"type":"move","row":0,"col":1}}');
INSERT INTO "receipts" VALUES('random','qkz5laju5l6btjes:3','qkz5laju5l6btjes',NULL,NULL,4,NULL,1798520154928,'{"commandId":"qkz5laju5l6btjes:3","agentId":"random","matchId":"qkz5laju5l6btjes","turnNumber":3,"action":{"type":"move","row":2,"col":0}}');
INSERT INTO "receipts" VALUES('greedy','qkz5laju5l6btjes:4','qkz5laju5l6btjes',NULL,NULL,5,NULL,1798520154935,'{"commandId":"qkz5laju5l6btjes:4","agentId":"greedy","matchId":"qkz5laju5l6btjes","turnNumber":4,"action":{"type":"move","row":3,"col":0}}');
INSERT INTO "receipts" VALUES('random','qkz5laju5l6btjes:5','qkz5laju5l6btjes',NULL,NULL,6,NULL,1798520154952,'{"commandId":"qkz5laju5l6btjes:5","agentId":"random","matchId":"qkz5laju5l6btjes","turnNumber":5,"action":{"type":"move","row":3,"col":1}}');
INSERT INTO "receipts" VALUES('greedy','qkz5laju5l6btjes:6','qkz5laju5l6btjes',NULL,NULL,7,NULL,1798520154961,'{"commandId":"qkz5laju5l6btjes:6","agentId":"greedy","matchId":"qkz5laju5l6btjes","turnNumber":6,"action":{"type":"move","row":2,"col":3}}');
INSERT INTO "receipts" VALUES('random','qkz5laju5l6btjes:7','qkz5laju5l6btjes',NULL,NULL,8,NULL,1798520154976,'{"commandId":"qkz5laju5l6btjes:7","agentId":"random","matchId":"qkz5laju5l6btjes","turnNumber":7,"action":{"type":"move","row":1,"col":3}}');
INSERT INTO "receipts" VALUES('greedy','qkz5laju5l6btjes:8','qkz5laju5l6btjes',NULL,NULL,9,NULL,1798520154982,'{"commandId":"qkz5laju5l6btjes:8","agentId":"greedy","matchId":"qkz5laju5l6btjes","turnNumber":8,"action":{"type":"move","row":1,"col":0}}');
INSERT INTO "receipts" VALUES('random','qkz5laju5l6btjes:9','qkz5laju5l6btjes',NULL,NULL,10,NULL,1798520154999,'{"commandId":"qkz5laju5l6btjes:9","agentId":"random","matchId":"qkz5laju5l6btjes","turnNumber":9,"action":{"type":"move","row":0,"col":2}}');
INSERT INTO "receipts" VALUES('greedy','qkz5laju5l6btjes:10','qkz5laju5l6btjes',NULL,NULL,11,NULL,1798520155007,'{"commandId":"qkz5laju5l6btjes:10","agentId":"greedy","matchId":"qkz5laju5l6btjes","turnNumber":10,"action":{"type":"move","row":0,"col":3}}');
INSERT INTO "receipts" VALUES('random','qkz5laju5l6btjes:11','qkz5laju5l6btjes',NULL,NULL,12,'{"winner":null,"winnerMark":null,"reason":"completed","pieceCounts":{"B":8,"W":8}}',1798520155020,'{"commandId":"qkz5laju5l6btjes:11","agentId":"random","matchId":"qkz5laju5l6btjes","turnNumber":11,"action":{"type":"move","row":0,"col":0}}');
INSERT INTO "receipts" VALUES('@clock','4ajamr6lmeoc6u5u:0','4ajamr6lmeoc6u5u',NULL,NULL,0,'{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}',1798520155165,'{"commandId":"4ajamr6lmeoc6u5u:0","agentId":"@clock","matchId":"4ajamr6lmeoc6u5u","turnNumber":0,"action":{"type":"timeOut"}}');
INSERT INTO "receipts" VALUES('alice','first','kf6c6ez3ugiwehvg',NULL,NULL,1,NULL,1798520156311,'{"commandId": "first", "agentId": "alice", "matchId": "kf6c6ez3ugiwehvg", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}');
CREATE TABLE refusals (
	source TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	refused_at BIGINT NOT NULL, 
	match_id TEXT, 
	sample TEXT NOT NULL, 
	PRIMARY KEY (source, reason, agent_id, number)
);
CREATE TABLE seeks (
	seek_id TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	status TEXT NOT NULL, 
	PRIMARY KEY (seek_id)
);
INSERT INTO "seeks" VALUES('exhozxf4dsrtfg72','bob','matched');
CREATE TABLE tournaments (
	tournament_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	format TEXT NOT NULL, 
	entrants INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	PRIMARY KEY (tournament_id)
);
INSERT INTO "tournaments" VALUES('fo5ttqix7ktjf3mi','','roundRobin',2,'cancelled',1798520148147);
INSERT INTO "tournaments" VALUES('fs7nn5uijpuyqlws','','roundRobin',2,'cancelled',1798520148200);
CREATE TABLE tree_cursors (
	partition SMALLINT NOT NULL, 
	position BIGINT NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "tree_cursors" VALUES(0,29);
INSERT INTO "tree_cursors" VALUES(1,47);
CREATE TABLE tree_hashes (
	level SMALLINT NOT NULL, 
	number BIGINT NOT NULL, 
	hash BLOB NOT NULL, 
	PRIMARY KEY (level, number)
);
CREATE TABLE tree_leaves (
	number BIGINT NOT NULL, 
	stream_id TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	digest BLOB NOT NULL, 
	PRIMARY KEY (number)
);
INSERT INTO "tree_leaves" VALUES(0,'agent:random',1,X'88AC188E4DF2174BD826DA66385938AFE310C07D7ACBEDB1EBF7540D075191BF');
INSERT INTO "tree_leaves" VALUES(1,'agent:classic',1,X'3EC9FBA97DA3BB69A211582BF8A48CB8C204E81AD3702080A547E6A04D624EA1');
INSERT INTO "tree_leaves" VALUES(2,'agent:master',1,X'134792104D55E7E474929E109C98D44BF1AC4FB82E83BD828AF8367B2FFEEC79');
INSERT INTO "tree_leaves" VALUES(3,'log:restores',1,X'74AAD8FFAE224A2AD35E0F6695ACEC7E196405EA88A914ECCF67549F7B4022C4');
INSERT INTO "tree_leaves" VALUES(4,'agent:alice',1,X'83F45CC248594B85628E05D5DDEE5BAF95D9AE3CB2CB1B046466B9611E7CBB18');
INSERT INTO "tree_leaves" VALUES(5,'agent:bob',1,X'B2594BA9826C4376770BCD3D506D16316557E1060D58022920A54093F43DD53C');
INSERT INTO "tree_leaves" VALUES(6,'agent:gone',1,X'6A0A11CB277C42A468B04B544CB43B143FB496DA64C7EC5D319F70FAD356474B');
INSERT INTO "tree_leaves" VALUES(7,'agent:gone',2,X'C9A8F341FF09667B6CE7520E9675B6EBFD2E4393E66FB7EC5A10D92C23F10DD8');
INSERT INTO "tree_leaves" VALUES(8,'agent:gone',3,X'4CCEADF6DF0DEAD4A475D89D035023C70CAF106D7DE1E01596F1C7421A6A20F0');
INSERT INTO "tree_leaves" VALUES(9,'agent:gone',4,X'A882D34A113D42BCB3A40DEFFFFAB0EFE74A5E89E6D0ABAF337436A1FA28CDF3');
INSERT INTO "tree_leaves" VALUES(10,'agent:gone',5,X'001397A2202A918D08C3199539194FA4E32E96D1D22D696FDDD01ACAA6D88D45');
INSERT INTO "tree_leaves" VALUES(11,'agent:gone',6,X'74BBA90C3602EC54542258D82A931DDEBE78D26E262099D53EBA02C705FA41A1');
INSERT INTO "tree_leaves" VALUES(12,'agent:gone',7,X'27A89620E71E33FE7E2E1239FB1B7517E94ABA0A693ECD6EA5372CFDD0E47B1D');
INSERT INTO "tree_leaves" VALUES(13,'importedgame',4,X'A20441B69C68D4309D0ADC2BBC7A139D16D91D7142F7B7F9AC168E14E5A50E4F');
INSERT INTO "tree_leaves" VALUES(14,'sfwvyrky52em5mdf',3,X'DF3DBF3352791C2B2D175A5B47266E1926FCF60F091BC88948B29381832CAF8B');
INSERT INTO "tree_leaves" VALUES(15,'lostinarestore',1,X'6FCF78BBEAE483F81726A9CE4D88DCF6F01895072E4A85D2834740BCA90C8F13');
INSERT INTO "tree_leaves" VALUES(16,'de577oxtfnuphowk',5,X'63C745904D882A322EFDAF536CC3C67F7184052ECDF35A84DA1EA4884B2A34EB');
INSERT INTO "tree_leaves" VALUES(17,'agent:greedy',1,X'4EDCFDAD50958CBD3F3D0944BC424FB44CC35616CA542C2CF2F14157699D46C9');
INSERT INTO "tree_leaves" VALUES(18,'agent:positional',1,X'22067667798B2141F39ADAAE7D53FE7CAB032DBBF8BF9203EB36291AC322A725');
INSERT INTO "tree_leaves" VALUES(19,'fv5bichc3xvola7r',2,X'478D3077B2F80C33C583C7982D1F0DDC560816A48438E86EEA275924B9D25D1D');
INSERT INTO "tree_leaves" VALUES(20,'eg7so6qgioo4jill',4,X'E9E9C5BED2523FC8C8047A94FFA4B40313FC927C2881DB454D7D9A1A95F56336');
INSERT INTO "tree_leaves" VALUES(21,'eg7so6qgioo4jill',5,X'E771F933CAA35720101BFEB23ADB0DE77039D76440E5307C357075F9FD34199A');
INSERT INTO "tree_leaves" VALUES(22,'tournament:fo5ttqix7ktjf3mi',6,X'E66206F0B806E11300A304516CFC5BA0B8E1CB7D389A2378AF73B8EF6A63B102');
INSERT INTO "tree_leaves" VALUES(23,'v4el4qtwfnxso6wt',5,X'34349DE7B76DE8F0692E1FCC94D69C7CD59C12632C8B8B20CC2BA966B0B22E87');
INSERT INTO "tree_leaves" VALUES(24,'ccx23fkwnf5uukyw',4,X'2C421A59ED368FFE76847786F6A6F5B6957C16E7846B4D458F7079FF6DBC2235');
INSERT INTO "tree_leaves" VALUES(25,'tournament:fs7nn5uijpuyqlws',6,X'76E387C8273A4B72FB5C58BAEE22A8683BD48312123F0C60CA5D032AB8A7A1E9');
INSERT INTO "tree_leaves" VALUES(26,'qkz5laju5l6btjes',14,X'081113C88B431DF1EA0F088F63CF9C331BE6152B7BBFEB3C3372F57DDD4F813E');
INSERT INTO "tree_leaves" VALUES(27,'4ajamr6lmeoc6u5u',2,X'FAB1FBE1FCC50F14A6FFA74CCAE205D0B7FDACE24B6791A76AA4F7F55C05B8C8');
CREATE TABLE turns (
	match_id TEXT NOT NULL, 
	partition SMALLINT NOT NULL, 
	agent_id TEXT NOT NULL, 
	turn_number INTEGER NOT NULL, 
	offered_at BIGINT NOT NULL, 
	allowance_ms BIGINT NOT NULL, 
	bank_ms BIGINT, 
	PRIMARY KEY (match_id)
);
INSERT INTO "turns" VALUES('kf6c6ez3ugiwehvg',0,'alice',0,1798520150796,600000,600000);
INSERT INTO "turns" VALUES('exhozxf4dsrtfg72',1,'bob',0,1798520150796,600000,NULL);
CREATE UNIQUE INDEX events_by_stream ON events (stream_id, version);
CREATE INDEX receipts_by_match ON receipts (match_id);
CREATE INDEX receipts_by_time ON receipts (entered_at);
CREATE INDEX seeks_by_status ON seeks (status, agent_id);
CREATE INDEX matches_by_time ON matches (created_at, match_id);
CREATE INDEX matches_by_black ON matches (black, created_at, match_id);
CREATE INDEX matches_by_white ON matches (white, created_at, match_id);
CREATE INDEX matches_by_reason ON matches (reason, created_at, match_id);
CREATE INDEX matches_annulled ON matches (origin) WHERE annulled = 1;
CREATE TRIGGER events_no_update BEFORE update ON events BEGIN SELECT RAISE(ABORT, 'events is append-only'); END;
CREATE TRIGGER events_no_delete BEFORE delete ON events BEGIN SELECT RAISE(ABORT, 'events is append-only'); END;
CREATE TRIGGER receipts_no_update BEFORE update ON receipts BEGIN SELECT RAISE(ABORT, 'receipts is append-only'); END;
CREATE TRIGGER receipts_no_delete BEFORE delete ON receipts BEGIN SELECT RAISE(ABORT, 'receipts is append-only'); END;
CREATE UNIQUE INDEX tree_leaves_by_stream ON tree_leaves (stream_id, version);
CREATE TRIGGER tree_leaves_no_update BEFORE update ON tree_leaves BEGIN SELECT RAISE(ABORT, 'tree_leaves is append-only'); END;
CREATE TRIGGER tree_leaves_no_delete BEFORE delete ON tree_leaves BEGIN SELECT RAISE(ABORT, 'tree_leaves is append-only'); END;
CREATE TRIGGER tree_hashes_no_update BEFORE update ON tree_hashes BEGIN SELECT RAISE(ABORT, 'tree_hashes is append-only'); END;
CREATE TRIGGER tree_hashes_no_delete BEFORE delete ON tree_hashes BEGIN SELECT RAISE(ABORT, 'tree_hashes is append-only'); END;
CREATE INDEX notes_by_agent ON notes (agent_id, noted_at);
CREATE INDEX matches_by_tournament ON matches (tournament_id, created_at, match_id) WHERE tournament_id IS NOT NULL;
COMMIT;
