BEGIN TRANSACTION;
CREATE TABLE agents (
	agent_id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	revoked BOOLEAN NOT NULL, 
	registered_at BIGINT NOT NULL, 
	PRIMARY KEY (agent_id)
);
INSERT INTO "agents" VALUES('random','house',0,1799036096904);
INSERT INTO "agents" VALUES('classic','house',0,1799036096904);
INSERT INTO "agents" VALUES('master','house',0,1799036096904);
INSERT INTO "agents" VALUES('greedy','house',0,1799036096904);
INSERT INTO "agents" VALUES('positional','house',0,1799036096904);
INSERT INTO "agents" VALUES('alice','player',0,1799036097208);
INSERT INTO "agents" VALUES('bob','player',0,1799036097211);
INSERT INTO "agents" VALUES('gone','player',1,1799036097212);
INSERT INTO "agents" VALUES('invited','player',0,1799036097220);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0015');
CREATE TABLE allowances (
	agent_id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	full_at DOUBLE NOT NULL, 
	credited_at BIGINT NOT NULL, 
	PRIMARY KEY (agent_id, kind)
);
INSERT INTO "allowances" VALUES('invited','signOuts',1799036961222.0,0);
INSERT INTO "allowances" VALUES('bob','openings',1799036098339.0,0);
CREATE TABLE clocks (
	process_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	skew_ms BIGINT NOT NULL, 
	broker_skew_ms BIGINT, 
	arena_at BIGINT NOT NULL, 
	reference_at BIGINT NOT NULL, 
	PRIMARY KEY (process_id)
);
INSERT INTO "clocks" VALUES('12e61f63974c','the server on vm',0,NULL,1799036100763,1799036100764);
CREATE TABLE cursors (
	partition SMALLINT NOT NULL, 
	projected BIGINT NOT NULL, 
	published BIGINT NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "cursors" VALUES(0,48,48);
INSERT INTO "cursors" VALUES(1,50,50);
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
INSERT INTO "events" VALUES(0,1,'agent:random',1,'AgentRegistered','{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:14:56.904Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"7d6a7f624d516fe14347064947af59ea"},"prevHash":null}',X'C10D6464B8ABD426B10DFD9115161F53CB59841C27FA0FA0180093D377BC00C3');
INSERT INTO "events" VALUES(1,1,'agent:greedy',1,'AgentRegistered','{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:14:56.904Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"379b8886c4954279e9655c70cbd5b82e"},"prevHash":null}',X'6FA4891BE18A9814428ED17214F472096B39A39CC4B346CAF8B05D1CE61FF627');
INSERT INTO "events" VALUES(1,2,'agent:positional',1,'AgentRegistered','{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:14:56.904Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"2ab7a7b851fd245e66d57b148f9fcec8"},"prevHash":null}',X'F6A779F11371A5EA0F324292792C700477E01FCBBD1962E39094C94F46B410CA');
INSERT INTO "events" VALUES(0,2,'agent:classic',1,'AgentRegistered','{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:14:56.904Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"383eca44189fa85917e315263642ad75"},"prevHash":null}',X'C00B75DE5D8E3A0A6276CFB8D9DB5F613CED1E95766AC9C2941E71909C193B71');
INSERT INTO "events" VALUES(0,3,'agent:master',1,'AgentRegistered','{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:14:56.904Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"757c76174676070f24df4ba431e67ecd"},"prevHash":null}',X'BBDFD3DAA70726F4FACCB7BBA4E2E6FDBC859F6C1AA27703A002A3FBBD6BB1DB');
INSERT INTO "events" VALUES(0,4,'log:restores',1,'LogRestored','{"streamId":"log:restores","version":1,"type":"LogRestored","schema":1,"at":"2027-01-04T04:14:57.134Z","actor":"@cli:operator","commandId":"9a3de59f170729b0adcddabb","data":{"epoch":"62badf8acb885e5c","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}},"prevHash":null}',X'05745FFA399DA294A68E8C25B45E55D5DF28BD940AFCAC1C0AA46AD97000524F');
INSERT INTO "events" VALUES(0,5,'agent:classic',2,'KeyRotated','{"streamId":"agent:classic","version":2,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:14:57.140Z","actor":"@cli:operator","commandId":"2c42efa1d9bba35a500dfbd9","data":{"salt":"e4af1a78f5dde31a6a98822daffa2cb9"},"prevHash":"802a9d6970af9c3e1596a191e02ca0ab6d614b664496a176d165c8b815b797df"}',X'30E91F9445A74069B957DD534D5AEC5E1D5A7FFD6AC66C7DA185482E37EFE3A9');
INSERT INTO "events" VALUES(1,3,'agent:greedy',2,'KeyRotated','{"streamId":"agent:greedy","version":2,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:14:57.140Z","actor":"@cli:operator","commandId":"f6cd1b762caf2380123dca54","data":{"salt":"3269a9f07c86d4e0804a83108a28fcaf"},"prevHash":"22aa60f2d6b78d3ca8fc2bdf5537d1f2bd71212ca80f6602bdb7534c5501d20b"}',X'B0B2975841B385D0017637785C01BDFF1E79A0CBA41D653A87D806F2004F5F5F');
INSERT INTO "events" VALUES(0,6,'agent:master',2,'KeyRotated','{"streamId":"agent:master","version":2,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:14:57.140Z","actor":"@cli:operator","commandId":"cb2f6db9eeb2a9b774f125cc","data":{"salt":"4b98f8d86d97ff7bc23c600af0a68578"},"prevHash":"85a0ede23dff594b069c82e28701a7837478d96f2f98a59c7aa0ddb476c4e7b9"}',X'DB81722782582FACA0349AA5C99342848E99AFA44A1B161A30EE450309C2E8AD');
INSERT INTO "events" VALUES(1,4,'agent:positional',2,'KeyRotated','{"streamId":"agent:positional","version":2,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:14:57.140Z","actor":"@cli:operator","commandId":"4201afad3b850e191c14dc8e","data":{"salt":"aa1fa8cc49039938da5b1c8bbb37497e"},"prevHash":"8e0c37cd5f9391c1d1b3379330282e16ccea665b3c21af6eee8fd4b85e87ee2d"}',X'5F70E20D2D40E7670CF4FCAFCB6D398D000C529F3B39C0E44287D54B6E411758');
INSERT INTO "events" VALUES(0,7,'agent:random',2,'KeyRotated','{"streamId":"agent:random","version":2,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:14:57.140Z","actor":"@cli:operator","commandId":"9efe8fb40fc221e636074737","data":{"salt":"11510e7b729eaedb6e4e1ba7bada9b2a"},"prevHash":"472d225a91a2e6f3d011521841b69f0c29fde9c7b97097b4e0f47a5b1e2a343b"}',X'598F906786ED930F32765906FE6AC0D3B6579C021F2B4B92215FE3647927F494');
INSERT INTO "events" VALUES(0,8,'agent:alice',1,'AgentRegistered','{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:14:57.208Z","actor":"@cli:test","commandId":"e9b28196b6ab5094b9b7f2c0","data":{"agentId":"alice","role":"player","salt":"8e16ff714f75a9709c48f51865884334"},"prevHash":null}',X'640A3EFDDE255954FFB4CF7BF69E64294550E00871919F2CDE7D9FEDC30956DE');
INSERT INTO "events" VALUES(0,9,'agent:bob',1,'AgentRegistered','{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:14:57.211Z","actor":"@cli:test","commandId":"4d3415f812ab7724582d5ff7","data":{"agentId":"bob","role":"player","salt":"803acd68059cb5191838a6ac8fc367ee"},"prevHash":null}',X'CF090F35C9ABE1BA8457ECEE5EF1D59E8AE40E5324FCCECB7A9D001FFAAA06E3');
INSERT INTO "events" VALUES(0,10,'agent:gone',1,'AgentRegistered','{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:14:57.212Z","actor":"@cli:test","commandId":"a37135c373321c4aa6e9ae28","data":{"agentId":"gone","role":"player","salt":"fb7c00dbcc153c8c9fe0a5967bf710e9"},"prevHash":null}',X'C3998990DC8C30D9E51A932FCF2D3A4EB703CE0AB0F16D7A4B82D0243D5067B9');
INSERT INTO "events" VALUES(0,11,'agent:gone',2,'SigningKeySet','{"streamId":"agent:gone","version":2,"type":"SigningKeySet","schema":1,"at":"2027-01-04T04:14:57.214Z","actor":"gone","commandId":"a4a71a56104fed5fa815be40","data":{"key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"},"prevHash":"4bf2db6fe35f8e50450e292c465d6191abb392b72f0555cd1d2f6257dbafe51d"}',X'06FE6B1F7D66032199BCD371CFCC2DB0EF8DC677FF72013B82442AA73BF4913B');
INSERT INTO "events" VALUES(0,12,'agent:gone',3,'SigningKeyReset','{"streamId":"agent:gone","version":3,"type":"SigningKeyReset","schema":1,"at":"2027-01-04T04:14:57.216Z","actor":"@cli:test","commandId":"82263fcc182334fbab8f38c9","data":{"reason":"The key was lost"},"prevHash":"3af01969dacdfc3e9e8ebb46966844d8d5041b19c308f9bcfc7a4af4e56aa3e2"}',X'E826C3CC55B3AFF9446782FA3A2FD47390BAFC17C3793FC94DA5A860078A7873');
INSERT INTO "events" VALUES(0,13,'agent:gone',4,'TokenShown','{"streamId":"agent:gone","version":4,"type":"TokenShown","schema":1,"at":"2027-01-04T04:14:57.216Z","actor":"@cli:test","commandId":"2488ded0d48bdc366ccfc9a3","data":{},"prevHash":"4233d5f28e429080cffc9ebbc901048745f0e69fbb329e69aa05697c3a03dc1c"}',X'A42AE0A093AAB10090F62657193E53BC8EE6AAD6AF9EE9153F8C240E293DCC05');
INSERT INTO "events" VALUES(0,14,'agent:gone',5,'InboxOpened','{"streamId":"agent:gone","version":5,"type":"InboxOpened","schema":1,"at":"2027-01-04T04:14:57.217Z","actor":"@cli:test","commandId":"070514b7c3364e34288e6982","data":{"agentId":"gone"},"prevHash":"b4b70126dc5432571441233f2621d7ece20113b6af1eda119ea9a37659fbf604"}',X'54C61E09CD7F29C835036B80CB63F068CE8E0195AD8794630340A2D69836CCCB');
INSERT INTO "events" VALUES(0,15,'agent:gone',6,'KeyRotated','{"streamId":"agent:gone","version":6,"type":"KeyRotated","schema":1,"at":"2027-01-04T04:14:57.217Z","actor":"@cli:test","commandId":"a3c1d13119f57cd2c4401053","data":{"salt":"b1e43f626ab2f9feed535ed7c276f86d"},"prevHash":"7558671a078f768b311869bd02848f6e3e4ee13b184d96c18f0517d7a5424895"}',X'1FAE5C79E21EC11AE8BE36A57494B729FB92496C75DBCCD7556D898793F51C27');
INSERT INTO "events" VALUES(0,16,'agent:gone',7,'AgentRevoked','{"streamId":"agent:gone","version":7,"type":"AgentRevoked","schema":1,"at":"2027-01-04T04:14:57.219Z","actor":"@cli:test","commandId":"67c440763b92690a4f33d725","data":{},"prevHash":"8ddcb420e2dfd9ac98059f7a96223c5f54ba0e6430be1d3e0cee7fa369b3c029"}',X'4CB54F3ECFA5908B6DCE3478B98AA4D4C634DDE2A011F10E2BFCE673342A44CA');
INSERT INTO "events" VALUES(1,5,'invitation:1111111111111111111111111111111111111111111111111111111111111111',1,'InvitationIssued','{"streamId":"invitation:1111111111111111111111111111111111111111111111111111111111111111","version":1,"type":"InvitationIssued","schema":1,"at":"2027-01-04T04:14:57.219Z","actor":"@cli:test","commandId":"fcf95937371e2399873a7e1f","data":{"uses":2,"expiresAt":"2027-01-11T04:14:57.219Z"},"prevHash":null}',X'AC8FC7FB9C661DAEC11991D98CDDC7C73A078AA29ABB5CA02930C4C31811DAFD');
INSERT INTO "events" VALUES(1,6,'invitation:1111111111111111111111111111111111111111111111111111111111111111',2,'InvitationUsed','{"streamId":"invitation:1111111111111111111111111111111111111111111111111111111111111111","version":2,"type":"InvitationUsed","schema":1,"at":"2027-01-04T04:14:57.220Z","actor":"@cli:test","commandId":"dd5b7748ee52929edd6c9666","data":{"agentId":"invited"},"prevHash":"cb0ae1bab7f904b16b085cc777029c90ff39743dabde5aa9b398982a447c07a6"}',X'55486FD543AF981847CFB93EF07557C44B6698C02511E452F6FF8699F8F6DAB8');
INSERT INTO "events" VALUES(0,17,'agent:invited',1,'AgentRegistered','{"streamId":"agent:invited","version":1,"type":"AgentRegistered","schema":1,"at":"2027-01-04T04:14:57.220Z","actor":"@cli:test","commandId":"dd5b7748ee52929edd6c9666","data":{"agentId":"invited","role":"player","salt":"e6600309f549dd130c13dcccd59295df"},"prevHash":null}',X'F9790C17159D38404FCECE2189EBDFBB15B9B1377D1C20F189353C11F38C78C1');
INSERT INTO "events" VALUES(1,7,'invitation:1111111111111111111111111111111111111111111111111111111111111111',3,'InvitationWithdrawn','{"streamId":"invitation:1111111111111111111111111111111111111111111111111111111111111111","version":3,"type":"InvitationWithdrawn","schema":1,"at":"2027-01-04T04:14:57.221Z","actor":"@cli:test","commandId":"e4bac10896e07702833cab54","data":{},"prevHash":"3ff3564b2e50318da0ac1b246bdf7539d964d6d8bdfb01bd369170fe0b854ac7"}',X'6D23BE77D926DD9AC4E84259A01AEBB2D3BB8BE4BFC5D26CEFCBCCD61BA5CB79');
INSERT INTO "events" VALUES(0,18,'sessions:invited',1,'SignedOut','{"streamId":"sessions:invited","version":1,"type":"SignedOut","schema":1,"at":"2027-01-04T04:14:57.222Z","actor":"invited","commandId":"ce4d84111cd6bb136e66fdb1","data":{"expiresAt":"2026-01-01T00:00:00.000Z"},"prevHash":null}',X'A8CC56CEC585640894C2FBA9EF7A8C872F8D5EAFE1452C88B06EEA009D9F1F67');
INSERT INTO "events" VALUES(0,19,'importedgame',1,'MatchCreated','{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:14:57.223Z","actor":"@cli:test","commandId":"37e2743f522fee97272de919","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}',X'594387D499AB5FFF2B58E1A77737DAB73B3CA0B963DAA0ACD516177C9C08B524');
INSERT INTO "events" VALUES(0,20,'importedgame',2,'TurnSkipped','{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2027-01-04T04:14:57.223Z","actor":"@cli:test","commandId":"37e2743f522fee97272de919","data":{"mark":"W"},"prevHash":"4f5b1ea006bba9074ef883d584ec4d22a645a8ed6f84075d70346ccfd18a4cf2"}',X'013B356B23BA3D324D208F0436D7551267C78BFDF205BDE1A55D376634FBEED1');
INSERT INTO "events" VALUES(0,21,'importedgame',3,'DiscPlaced','{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:57.223Z","actor":"@cli:test","commandId":"37e2743f522fee97272de919","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"6c6785e9eae5cd297603376170b28714c0ac2fa07beb431928c32988fa3e7b6e"}',X'6DCA64289E4EE1D05980BAFCD1CD2916DE2F5B9594E4273ED892658763505167');
INSERT INTO "events" VALUES(0,22,'importedgame',4,'MatchEnded','{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:14:57.223Z","actor":"@cli:test","commandId":"37e2743f522fee97272de919","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"1446181f7bda72a238199162158d5e14fab02c0ae16114b14855a52b81f42f1b"}',X'A8659C4EC36C13D32E390D0A246BE69897F7CE754325D8C1EBBE3264D77D138B');
INSERT INTO "events" VALUES(0,23,'mggfgv3qwi6eey2w',1,'MatchCreated','{"streamId":"mggfgv3qwi6eey2w","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:14:57.224Z","actor":"@cli:test","commandId":"748aba7e33d233782a3c29f8","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'E9D8467F879999F77D01654741083C217C2A9D41CC490F4AECE4414633687527');
INSERT INTO "events" VALUES(0,24,'mggfgv3qwi6eey2w',2,'MatchEnded','{"streamId":"mggfgv3qwi6eey2w","version":2,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:14:57.225Z","actor":"@cli:test","commandId":"5525c240f0fb5f5fd3309c6b","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"fe716031c9827ca06d63aef98667647836e28598f39b4d2e46c9f8a0fcbe889d"}',X'C054C8BFFAC9278AF09C60F827CAE92C215CDF92A9F51F82ED6E9FB0D3B5AAF4');
INSERT INTO "events" VALUES(1,8,'e5voqd2lftvq7pf6',1,'MatchCreated','{"streamId":"e5voqd2lftvq7pf6","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:14:57.226Z","actor":"@cli:test","commandId":"41dd25deee6b86ebab455abc","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'65DE0CB14A47514A5E98FB49C583BFDE7C49AC3AA3B843A35E00C776281AEC6A');
INSERT INTO "events" VALUES(1,9,'e5voqd2lftvq7pf6',2,'DiscPlaced','{"streamId":"e5voqd2lftvq7pf6","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:57.226Z","actor":"@cli:test","commandId":"41dd25deee6b86ebab455abc","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"333eac06b4be92de5055ad9ba29b0a908bb4e7958de527cbc9a4f0016d705fea"}',X'3BEA849BD6531CA62D8626D884F2EE4E21144C1CA3A07B7F2AC72F8D801F0B6D');
INSERT INTO "events" VALUES(0,25,'deg2s4hgdlkkopis',1,'MatchCreated','{"streamId":"deg2s4hgdlkkopis","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:14:57.226Z","actor":"@cli:test","commandId":"4d88831cb94795d107d02aea","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}',X'C167DBA365195DD2E0FD352BBEC30A01CA54591D8B5939ADF912A70F2E074175');
INSERT INTO "events" VALUES(1,10,'e5voqd2lftvq7pf6',3,'PlayerResigned','{"streamId":"e5voqd2lftvq7pf6","version":3,"type":"PlayerResigned","schema":1,"at":"2027-01-04T04:14:57.227Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"720dc737d8d46262c3ea9a1c415c95f182e2d8826f4fc14b919459f734eb71c3"}',X'634702F6C9EB0011A70A2FE3F9A36E2A2176A5702128592FB4A10719AE806B3E');
INSERT INTO "events" VALUES(1,11,'e5voqd2lftvq7pf6',4,'MatchEnded','{"streamId":"e5voqd2lftvq7pf6","version":4,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:14:57.227Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"d31babddc1f850f748561d22110e3e3de527013f4c50350cdf06e72d0e8d603d"}',X'F7981AFB43196B66612688B3525359CB01F9EDE109B016C34709CA8F7C77B03B');
INSERT INTO "events" VALUES(1,12,'e5voqd2lftvq7pf6',5,'MatchAnnulled','{"streamId":"e5voqd2lftvq7pf6","version":5,"type":"MatchAnnulled","schema":1,"at":"2027-01-04T04:14:57.228Z","actor":"@cli:test","commandId":"3ad3dbcc71c8bb191bc7e233","data":{"reason":"A false start"},"prevHash":"578903a78b644c0686ae55e4ba739f638a245e2fe5c5bf1192c7e88f8b3dfeba"}',X'61ECA9C6E1E0F0776B6B9269CB68C8D6CA6E3CD625E7049987C73AAEC53722E1');
INSERT INTO "events" VALUES(0,26,'deg2s4hgdlkkopis',2,'MoveRejected','{"streamId":"deg2s4hgdlkkopis","version":2,"type":"MoveRejected","schema":1,"at":"2027-01-04T04:14:57.231Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"491ff6334b98d8d5fab6df00c540b8072639f0833563009bcadfbf434b184b11"}',X'76B5C3886E83E1E4FA1953598EF14984A211DED7DA00DF73BA5F0189CED65FAF');
INSERT INTO "events" VALUES(0,27,'deg2s4hgdlkkopis',3,'MatchEnded','{"streamId":"deg2s4hgdlkkopis","version":3,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:14:57.231Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"3ec13b697753ee6e98f5bb5ff12bcc4f3bfa7219214f0daf7bfb645781e7561a"}',X'8AE024CA16132000F2D2578EEDBECF374B71FADC467CEC0E0C76C297C38FE644');
INSERT INTO "events" VALUES(0,28,'lostinarestore',1,'MatchLost','{"streamId":"lostinarestore","version":1,"type":"MatchLost","schema":1,"at":"2027-01-04T04:14:57.232Z","actor":"@cli:test","commandId":"4ef91dc5ef072bbe71ad3307","data":{"result":null},"prevHash":null}',X'F21431CA4FC1D2F54D342DF14D94221870E981712057668067010050554FF2F8');
INSERT INTO "events" VALUES(1,13,'tournament:i4val5mxyqpg6h4o',1,'TournamentCreated','{"streamId":"tournament:i4val5mxyqpg6h4o","version":1,"type":"TournamentCreated","schema":1,"at":"2027-01-04T04:14:57.233Z","actor":"@cli:test","commandId":"1f4d792d82dedcefbea7624a","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null},"prevHash":null}',X'CACC8959F1B60F53E00A268AC263EBE46FF7A2831FEC5D0ADA92DEFCEC32A499');
INSERT INTO "events" VALUES(1,14,'tournament:i4val5mxyqpg6h4o',2,'ProgramsSet','{"streamId":"tournament:i4val5mxyqpg6h4o","version":2,"type":"ProgramsSet","schema":1,"at":"2027-01-04T04:14:57.233Z","actor":"@cli:test","commandId":"f8be57c6a2062186bc5379e7","data":{"digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"c5ebd01a43cb11e5a06604c0358612313ed0e95e0e4df06a1d6bb4edb4b45c0c"}',X'1C9A2AF64A7D324040D6317B2CB2A926AC5F4CF4FA4FE63AE5FF0D0645D47131');
INSERT INTO "events" VALUES(1,15,'tournament:i4val5mxyqpg6h4o',3,'GameStarted','{"streamId":"tournament:i4val5mxyqpg6h4o","version":3,"type":"GameStarted","schema":1,"at":"2027-01-04T04:14:57.234Z","actor":"@cli:test","commandId":"3aed49f3a3a1f63ba4f04a17","data":{"game":1,"black":"alice","white":"bob","matchId":"e7exg6xwteueb6q7"},"prevHash":"30856bb09890909d173c135ff60b3d263d7b9daef9d8ba7df82144cbd94aae3a"}',X'43862A12F2A38485D7732750A6416C0B26848434FCB68E5A7B39ECB9BA3DC299');
INSERT INTO "events" VALUES(0,29,'e7exg6xwteueb6q7',1,'MatchCreated','{"streamId":"e7exg6xwteueb6q7","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:14:57.234Z","actor":"@cli:test","commandId":"3aed49f3a3a1f63ba4f04a17","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"i4val5mxyqpg6h4o","game":"1","blackDigest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"maxIllegalMoves":null},"prevHash":null}',X'C74174782362475DD03343490233095A50CB66D70CB52F421EB15CBCFC792DB6');
INSERT INTO "events" VALUES(0,30,'e7exg6xwteueb6q7',2,'DiscPlaced','{"streamId":"e7exg6xwteueb6q7","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:57.234Z","actor":"@cli:test","commandId":"3aed49f3a3a1f63ba4f04a17","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"f1d638c758e0b8343a5ab858729771eddd6b1acd554011797990f82566f6399c"}',X'415CF063CB1688C5EB16F4D2BFA3C0EDCD99DEB3F0D21E09965FE8A90425E382');
INSERT INTO "events" VALUES(0,31,'e7exg6xwteueb6q7',3,'DiscPlaced','{"streamId":"e7exg6xwteueb6q7","version":3,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:57.234Z","actor":"@cli:test","commandId":"3aed49f3a3a1f63ba4f04a17","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"c4e54f477a7c253c913ee2aef603c22895d2b00b3c94b85d15398e2aeac1740f"}',X'6B7F19998DE09044F5B5F0E1F84A727C749DE167D2D0F8F710C794CEFD003A11');
INSERT INTO "events" VALUES(0,32,'e7exg6xwteueb6q7',4,'PlayerResigned','{"streamId":"e7exg6xwteueb6q7","version":4,"type":"PlayerResigned","schema":1,"at":"2027-01-04T04:14:57.235Z","actor":"alice","commandId":"c3","data":{"mark":"B"},"prevHash":"78ff369b3512b99010366f92949e86714088f0e7e2326b4e49d515a9edae442f"}',X'2D0CAC1BDE4D6D85E7B4E495995013D22B6CEF0593ED01676CE896402C278FB3');
INSERT INTO "events" VALUES(0,33,'e7exg6xwteueb6q7',5,'MatchEnded','{"streamId":"e7exg6xwteueb6q7","version":5,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:14:57.235Z","actor":"alice","commandId":"c3","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"accde0e43f06701d7996aefbaeb859e3b0d073e888aec9edcb64f2990b9d3cfd"}',X'DE7E735E375792D909DC51482ABF27F8F5C81F062980A794ED1A6A1A96E85B5F');
INSERT INTO "events" VALUES(1,16,'tournament:i4val5mxyqpg6h4o',4,'GameEnded','{"streamId":"tournament:i4val5mxyqpg6h4o","version":4,"type":"GameEnded","schema":1,"at":"2027-01-04T04:14:57.236Z","actor":"@cli:test","commandId":"81711cb433a223f692f1efe8","data":{"game":1,"black":"alice","white":"bob","matchId":"e7exg6xwteueb6q7","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"],"digests":{"B":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"116008ce79487cd756ddb22a62ccca4b02dab65baf085ca4272fa57872ce6a9c"}',X'77DD920B7683B846A589FF79B09F72509AE641A2ECE85E6D07D36002CC60B3DB');
INSERT INTO "events" VALUES(1,17,'tournament:i4val5mxyqpg6h4o',5,'EntrantReset','{"streamId":"tournament:i4val5mxyqpg6h4o","version":5,"type":"EntrantReset","schema":1,"at":"2027-01-04T04:14:57.237Z","actor":"@cli:test","commandId":"842caf6e405190e986c34aa1","data":{"agentId":"alice"},"prevHash":"4ac880e1b2051812270bba3a197ab6849fc7371bbfdd11eef308c3919c585cc5"}',X'24EA8887FD4E492A07CD0CDB9BF20389D61051F462A6943897AC69787F301BAE');
INSERT INTO "events" VALUES(1,18,'tournament:i4val5mxyqpg6h4o',6,'TournamentEnded','{"streamId":"tournament:i4val5mxyqpg6h4o","version":6,"type":"TournamentEnded","schema":1,"at":"2027-01-04T04:14:57.237Z","actor":"@cli:test","commandId":"c1079e0bc93b4261c25284fb","data":{"reason":"cancelled","verdict":null},"prevHash":"a12185211946e51db557387cb06cdaa07a3495a375ec6fe2654760af6fcce5c9"}',X'411B8DF7EAE47D216653B6ED9269235278533659DAB8D3F296467EA4C12FA544');
INSERT INTO "events" VALUES(0,34,'tournament:dlpdfmbzmxpynaao',1,'TournamentCreated','{"streamId":"tournament:dlpdfmbzmxpynaao","version":1,"type":"TournamentCreated","schema":1,"at":"2027-01-04T04:14:57.238Z","actor":"@cli:test","commandId":"377bba329448cdd81668d425","data":{"name":"","format":"roundRobin","entrants":[],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null,"season":{"closesAt":null,"lateUntil":null,"entriesPerDay":50}},"prevHash":null}',X'B58C2BC1F81B284230A81D1AFCCA5A542D482FFBBFE9CED2C40F4833BF913738');
INSERT INTO "events" VALUES(0,35,'tournament:dlpdfmbzmxpynaao',2,'EntrySubmitted','{"streamId":"tournament:dlpdfmbzmxpynaao","version":2,"type":"EntrySubmitted","schema":1,"at":"2027-01-04T04:14:57.241Z","actor":"alice","commandId":"2693620a05d6789600b963dd955de06e5543f2f28304576254a9b60ee81f0a0f","data":{"agentId":"alice","version":1,"entryId":"ajxgydfhcfchecw3","submittedAt":"2027-01-04T04:14:57.239Z","late":false,"digest":"f5b2b1850cabd8fbb4c0a81e29148d99be49f360a4f943ca4a04c2f17625981c"},"prevHash":"8ae6a44945ca02e5aa873b529927f611d1a219346f20a2e42782bea5dc14c6ee"}',X'09E5953C17C1A5149F6CDD1342ECFCDAA8C3AADCD3E577705AA952E403D246D3');
INSERT INTO "events" VALUES(0,36,'tournament:dlpdfmbzmxpynaao',3,'QualifyingStarted','{"streamId":"tournament:dlpdfmbzmxpynaao","version":3,"type":"QualifyingStarted","schema":1,"at":"2027-01-04T04:14:57.242Z","actor":"@cli:test","commandId":"6648b9b1875f25196fc5fee1","data":{"agentId":"alice","version":1,"openings":[],"takesOpenings":true},"prevHash":"f67bf07b1eb043e7a8ee690318e86d980293111923cd6afe1a0af6562cac8977"}',X'7D6C0FCE6DB290A096EFEDEE1BF1F92E59869681BF2DC4ACE380BE00C469097F');
INSERT INTO "events" VALUES(0,37,'tournament:dlpdfmbzmxpynaao',4,'EntryAccepted','{"streamId":"tournament:dlpdfmbzmxpynaao","version":4,"type":"EntryAccepted","schema":1,"at":"2027-01-04T04:14:57.243Z","actor":"@cli:test","commandId":"ed46c5a7abaaf1978687e46f","data":{"agentId":"alice","version":1},"prevHash":"f3aead5bd6b2768d0e712da3d30af20a73c4e15aff4a5c4c86d26185e835b0da"}',X'80DD8CDD6AEF98786E7401D9A061BC37F34B4BFDE5A7C327C3798A0D7916AB63');
INSERT INTO "events" VALUES(0,38,'tournament:dlpdfmbzmxpynaao',5,'EntrySubmitted','{"streamId":"tournament:dlpdfmbzmxpynaao","version":5,"type":"EntrySubmitted","schema":1,"at":"2027-01-04T04:14:57.245Z","actor":"bob","commandId":"d412eb8564a58ef0ef275242462ba8b06250d1c393f73e1891b3b2f54f93c2b1","data":{"agentId":"bob","version":1,"entryId":"kqnt6pcv3rfhncqh","submittedAt":"2027-01-04T04:14:57.244Z","late":false,"digest":"f5b2b1850cabd8fbb4c0a81e29148d99be49f360a4f943ca4a04c2f17625981c"},"prevHash":"7336587d51f89ff51aaffd3f7fbbe2472bcd8cf3089027f3bf4158cfaf17cd0f"}',X'320687A237E361C2ED9FDA9C22CF60B0D61EF502DDD3167A2571087C6517D7FA');
INSERT INTO "events" VALUES(0,39,'tournament:dlpdfmbzmxpynaao',6,'EntryFailed','{"streamId":"tournament:dlpdfmbzmxpynaao","version":6,"type":"EntryFailed","schema":1,"at":"2027-01-04T04:14:57.246Z","actor":"@cli:test","commandId":"72c0088776866113a6d74dba","data":{"agentId":"bob","version":1,"reason":"build"},"prevHash":"384558e875ec4460afc1f40bea1b77bb180911672db00264d3bdb873e06185b2"}',X'55C6E450406EDA843C866738DB6F4C1A0B99B87F6C3DB332407A90C51B6D4162');
INSERT INTO "events" VALUES(0,40,'tournament:dlpdfmbzmxpynaao',7,'SeasonClosed','{"streamId":"tournament:dlpdfmbzmxpynaao","version":7,"type":"SeasonClosed","schema":1,"at":"2027-01-04T04:14:57.247Z","actor":"@cli:test","commandId":"624db6de23073567cddbaa60","data":{},"prevHash":"f823a72d94dc33ed0111de89df79f0cb344c783d41248f6e80b3b0e600d7ff58"}',X'A447ACCDA6C654C2CF86A7EC6199EF30D1EA9030077E7B2DD3E5842C579AB71C');
INSERT INTO "events" VALUES(1,19,'tournament:7v6v6cnzb54qr7fl',1,'TournamentCreated','{"streamId":"tournament:7v6v6cnzb54qr7fl","version":1,"type":"TournamentCreated","schema":1,"at":"2027-01-04T04:14:57.247Z","actor":"@cli:test","commandId":"2f67a752479b6261ccf9bcd3","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}',X'454A09ED50F41D38A9BB3621A538E8674D663A0AC227292B073DAD77795C2E14');
INSERT INTO "events" VALUES(1,20,'tournament:7v6v6cnzb54qr7fl',2,'EntrantDisqualified','{"streamId":"tournament:7v6v6cnzb54qr7fl","version":2,"type":"EntrantDisqualified","schema":1,"at":"2027-01-04T04:14:57.248Z","actor":"@cli:test","commandId":"c865366d8f271d67940adae0","data":{"agentId":"alice","reason":"Not her own work"},"prevHash":"2cbefb7556a302b7db31926889df271e06ca97aa3fb28c6c02b5a0f694d047fe"}',X'203A44804084F88B9BA8DB5B6B04D136779596F3849CD63A37C5BE59274C07CE');
INSERT INTO "events" VALUES(1,21,'tournament:7v6v6cnzb54qr7fl',3,'TournamentEnded','{"streamId":"tournament:7v6v6cnzb54qr7fl","version":3,"type":"TournamentEnded","schema":1,"at":"2027-01-04T04:14:57.249Z","actor":"@cli:test","commandId":"1b3dbfca8e28ab536415645b","data":{"reason":"cancelled","verdict":null},"prevHash":"0f474ed5792029fba9025053e3b7f271c8528dce36cb84260c410b1c23c4cfae"}',X'294C67A488F8E4E0F39D983531776B8063DA8CA42562452BB56F82146ABFF0ED');
INSERT INTO "events" VALUES(1,22,'tournament:7v6v6cnzb54qr7fl',4,'TournamentFinalized','{"streamId":"tournament:7v6v6cnzb54qr7fl","version":4,"type":"TournamentFinalized","schema":1,"at":"2027-01-04T04:14:57.250Z","actor":"@cli:test","commandId":"e73912a85442840f3f7baa16","data":{"reason":"No appeal came"},"prevHash":"9db7dfa25d12f58d2a569744d6931d0225ddeb5c686a0369e5dbad3017bf808c"}',X'FE90FC93E3F927942C33F4EA7D9676A3740DBE462F5638215382B013256E46C4');
INSERT INTO "events" VALUES(0,41,'tournament:yek6mkzorsrqfq33',1,'TournamentCreated','{"streamId":"tournament:yek6mkzorsrqfq33","version":1,"type":"TournamentCreated","schema":1,"at":"2027-01-04T04:14:57.250Z","actor":"@cli:test","commandId":"e27418574974a0039c4a082c","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}',X'3D7FF6AE3B7DB8EDCEE2838692957B41B201FC62BBB5EAE92FB84BD6439E17E5');
INSERT INTO "events" VALUES(0,42,'tournament:yek6mkzorsrqfq33',2,'GameStarted','{"streamId":"tournament:yek6mkzorsrqfq33","version":2,"type":"GameStarted","schema":1,"at":"2027-01-04T04:14:57.251Z","actor":"@cli:test","commandId":"103eb013ee90397f2c1a2e30","data":{"game":1,"black":"alice","white":"bob","matchId":"3v3s7t5ulwxy6pob"},"prevHash":"aaf63e9f082e33b2227df4d92f9aa575dd2a48f9b241d49cab12b83e6a6b485b"}',X'F22791DE547DF36EDF24A652FFBFF9E7DF87C3A341971377ED67B0670A6C2387');
INSERT INTO "events" VALUES(1,23,'3v3s7t5ulwxy6pob',1,'MatchCreated','{"streamId":"3v3s7t5ulwxy6pob","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:14:57.251Z","actor":"@cli:test","commandId":"103eb013ee90397f2c1a2e30","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"yek6mkzorsrqfq33","game":"1"}},"maxIllegalMoves":null},"prevHash":null}',X'813EE6EDC3998AEF36513FADE52A0FCE477B8260C4F6034B080E48B0707E5F19');
INSERT INTO "events" VALUES(1,24,'3v3s7t5ulwxy6pob',2,'DiscPlaced','{"streamId":"3v3s7t5ulwxy6pob","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:57.251Z","actor":"@cli:test","commandId":"103eb013ee90397f2c1a2e30","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"d323ef4931f43d01f62530df846e5f3093507f6b792132e2fb249ce23f13ff82"}',X'D2F17F9B9F734273588611C19AE1957F2E2DD5DD0923AA823D4016C28CD613A6');
INSERT INTO "events" VALUES(1,25,'3v3s7t5ulwxy6pob',3,'DiscPlaced','{"streamId":"3v3s7t5ulwxy6pob","version":3,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:57.251Z","actor":"@cli:test","commandId":"103eb013ee90397f2c1a2e30","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"51eed9b85c8e2f03292888b833d3868ea6e92f2a3745a9a2daa2bab80834218b"}',X'59CB2E609D4D1891806C6D5DF03446C7AD33093BEB067C527BACC5C4A1C5AC2B');
INSERT INTO "events" VALUES(0,43,'tournament:yek6mkzorsrqfq33',3,'GameStarted','{"streamId":"tournament:yek6mkzorsrqfq33","version":3,"type":"GameStarted","schema":1,"at":"2027-01-04T04:14:57.252Z","actor":"@cli:test","commandId":"6f75d354fa68b4a768e75e47","data":{"game":2,"black":"bob","white":"alice","matchId":"pxbigyjubp656nvp"},"prevHash":"f773364a0f5fced1a28109feb85fc1565e29811a9bac616abb47a2fabc644a35"}',X'ACB0375D0C1DDEEF671113CD1C953B96E9372F7D07F878E7B1EDAE52A4828049');
INSERT INTO "events" VALUES(1,26,'pxbigyjubp656nvp',1,'MatchCreated','{"streamId":"pxbigyjubp656nvp","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:14:57.252Z","actor":"@cli:test","commandId":"6f75d354fa68b4a768e75e47","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"alice"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"yek6mkzorsrqfq33","game":"2"}},"maxIllegalMoves":null},"prevHash":null}',X'45325CF08470E1D89B861B9C08A2DE0E317420559ED00CA519540A57D184FE05');
INSERT INTO "events" VALUES(1,27,'pxbigyjubp656nvp',2,'DiscPlaced','{"streamId":"pxbigyjubp656nvp","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:57.252Z","actor":"@cli:test","commandId":"6f75d354fa68b4a768e75e47","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"a74d2db1b53cbd650275c9798c0c53ee893206ecf1864d56411359d45a0dfdc5"}',X'FCCEC1BF58D84FAAC3FCBB9E90DAEBEB53F4B157C09AB313046996FF2CAB10AE');
INSERT INTO "events" VALUES(1,28,'pxbigyjubp656nvp',3,'DiscPlaced','{"streamId":"pxbigyjubp656nvp","version":3,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:57.252Z","actor":"@cli:test","commandId":"6f75d354fa68b4a768e75e47","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"53406c99b9f8a19e1f96b2dab43f74aefb5702b6483cdffed9441c78996483b5"}',X'1E304B671646475A6F157E89359FFC315D937DF2AFAB7A5DACFA53288463D399');
INSERT INTO "events" VALUES(1,29,'3v3s7t5ulwxy6pob',4,'PlayerResigned','{"streamId":"3v3s7t5ulwxy6pob","version":4,"type":"PlayerResigned","schema":1,"at":"2027-01-04T04:14:57.253Z","actor":"alice","commandId":"c4","data":{"mark":"B"},"prevHash":"f355d34d9ee105b094b842f74f701a998c8bb421cf1276833bdbcaec145a409f"}',X'5640F029307799A33BC48B77DC38615AB858BD6FEAC7B65C047336E0C741A5CF');
INSERT INTO "events" VALUES(1,30,'3v3s7t5ulwxy6pob',5,'MatchEnded','{"streamId":"3v3s7t5ulwxy6pob","version":5,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:14:57.253Z","actor":"alice","commandId":"c4","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"cf0ea6086b1a909368682ba9ecf4199c325ab348b67f82d9a275655859cb7bf1"}',X'B7516F373AE4259A3ABA52C23693A8CB3DCF461CB964385D071A8AF984AB054E');
INSERT INTO "events" VALUES(1,31,'pxbigyjubp656nvp',4,'MatchEnded','{"streamId":"pxbigyjubp656nvp","version":4,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:14:57.253Z","actor":"@cli:test","commandId":"1a287961202b6714bbe9af41","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}},"prevHash":"05b4d8553234b0f5ba68c796c2f3bec877becda32b4b53cd534014782a695892"}',X'066E9A1D9F667AB1F38078FF7C9FB5BA9F56870C4439D149318B08BE5CEEFD7F');
INSERT INTO "events" VALUES(0,44,'tournament:yek6mkzorsrqfq33',4,'GameEnded','{"streamId":"tournament:yek6mkzorsrqfq33","version":4,"type":"GameEnded","schema":1,"at":"2027-01-04T04:14:57.254Z","actor":"@cli:test","commandId":"7a73f690e77f07297e0b7b84","data":{"game":1,"black":"alice","white":"bob","matchId":"3v3s7t5ulwxy6pob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"]},"prevHash":"945804fcdabcc30cf02096713d6a975074352ed853eabfed08a705085e0e694e"}',X'0B4F2C8223ADFC96D5111261C879566A2399EA3A23C749ECECD69E1E6F98582B');
INSERT INTO "events" VALUES(0,45,'tournament:yek6mkzorsrqfq33',5,'GameVoided','{"streamId":"tournament:yek6mkzorsrqfq33","version":5,"type":"GameVoided","schema":1,"at":"2027-01-04T04:14:57.255Z","actor":"@cli:test","commandId":"3f3e2f4c08ce8a50943b6fd1","data":{"game":2,"matchId":"pxbigyjubp656nvp"},"prevHash":"7199e3891424d8356578c50df10d2dffc3284c78334d407032a521e9673a9d5d"}',X'DFCFBB69CB118DB21B004181E103C6665F7D612519810020588DE7C9E19B7090');
INSERT INTO "events" VALUES(0,46,'tournament:yek6mkzorsrqfq33',6,'TournamentEnded','{"streamId":"tournament:yek6mkzorsrqfq33","version":6,"type":"TournamentEnded","schema":1,"at":"2027-01-04T04:14:57.255Z","actor":"@cli:test","commandId":"54062ae5b01ae6839e463c7c","data":{"reason":"cancelled","verdict":null},"prevHash":"7299e71400340f7fbe6c100dc6b0d62ddc0eba3653b9ee511260f3fb18036ded"}',X'7518308583EA4C5563ADDEC82AD8FE652ABB90F2061F43A5B3A154DCBE4C2893');
INSERT INTO "events" VALUES(1,32,'seek:exhozxf4dsrtfg72',1,'SeekPosted','{"streamId":"seek:exhozxf4dsrtfg72","version":1,"type":"SeekPosted","schema":1,"at":"2027-01-04T04:14:57.259Z","actor":"bob","commandId":"c5","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2027-01-04T04:24:57.259Z"},"prevHash":null}',X'39020DF56BC65A9BA1634E0C9DF04CE47568ADEAD8617C4576383C41E1C2D6C6');
INSERT INTO "events" VALUES(1,33,'seek:exhozxf4dsrtfg72',2,'SeekClosed','{"streamId":"seek:exhozxf4dsrtfg72","version":2,"type":"SeekClosed","schema":1,"at":"2027-01-04T04:14:57.259Z","actor":"bob","commandId":"c5","data":{"status":"matched","matchId":"exhozxf4dsrtfg72"},"prevHash":"43ed06956e87bcc584540e71d0cda108434124f362a2aaf0935aa16f17ad9cb0"}',X'0036E07474C51A9407D16EA17028462903704B75C0260A78128CA0C7D5FDF5B2');
INSERT INTO "events" VALUES(1,34,'exhozxf4dsrtfg72',1,'MatchCreated','{"streamId":"exhozxf4dsrtfg72","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:14:57.259Z","actor":"bob","commandId":"c5","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}',X'B4DF804E1B37DE169087AB51B743D7CCDF0534CDBFD6336C7781DA22FF17DF21');
INSERT INTO "events" VALUES(1,35,'oaqwupyx7tc5bjwl',1,'MatchCreated','{"streamId":"oaqwupyx7tc5bjwl","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:14:57.260Z","actor":"@cli:test","commandId":"dbd399f1d5c3af367441e921","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'D5686A5DA622C3A648295DDBD78E7B84DC23BD5052D38C84886A73943A815AAB');
INSERT INTO "events" VALUES(1,36,'sqmnar3cieexrtja',1,'MatchCreated','{"streamId":"sqmnar3cieexrtja","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:14:58.520Z","actor":"@cli:test","commandId":"802047837b2fa97a5f19ef26","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'0BD8E07BD158623F4B4442234D04A5744CCD2D97CCEDA511246A502477C6B33C');
INSERT INTO "events" VALUES(0,47,'klhndr3koqqfrwyi',1,'MatchCreated','{"streamId":"klhndr3koqqfrwyi","version":1,"type":"MatchCreated","schema":1,"at":"2027-01-04T04:14:58.521Z","actor":"@cli:test","commandId":"652036cd05f95e61051a1bc5","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'FB00B61452F11621DE1F5D1970D785DD57E6719943BFFE834EE4BB07CD9A9D3C');
INSERT INTO "events" VALUES(1,37,'sqmnar3cieexrtja',2,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.523Z","actor":"greedy","commandId":"sqmnar3cieexrtja:0","data":{"mark":"B","row":2,"col":3,"flipped":[[2,2]],"chargedMs":1},"prevHash":"5e05216f2b7f5d8f041a08b40891b641bed3418874d33cabc98a6a3272d60e17"}',X'91649D4F5E55D5B71B3E18229161684DF0C000585DE5A7D05C461B5E4D9A3300');
INSERT INTO "events" VALUES(1,38,'sqmnar3cieexrtja',3,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":3,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.526Z","actor":"random","commandId":"sqmnar3cieexrtja:1","data":{"mark":"W","row":3,"col":3,"flipped":[[2,2]],"chargedMs":0},"prevHash":"43d745582361839d99983864754ad46bef208888aabe38415c31258710cfa6b1"}',X'5129CAEE3566EFED5CCDBB544FF79611B4A9EC356FE2974E4E06A693BD3D4CCD');
INSERT INTO "events" VALUES(1,39,'sqmnar3cieexrtja',4,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":4,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.528Z","actor":"greedy","commandId":"sqmnar3cieexrtja:2","data":{"mark":"B","row":3,"col":2,"flipped":[[2,2]],"chargedMs":1},"prevHash":"d76d4078056ecd62f2f6a3336f5130b85f762964c46209c7563bd0c893ed93b4"}',X'66211F1B458119FE152D02EAC961AB50EC4461D4DF14C3EF553993BFD8EC6508');
INSERT INTO "events" VALUES(1,40,'sqmnar3cieexrtja',5,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":5,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.529Z","actor":"random","commandId":"sqmnar3cieexrtja:3","data":{"mark":"W","row":3,"col":1,"flipped":[[2,1],[3,2]],"chargedMs":0},"prevHash":"071d38a9aa53fedf5a2f938db92aec135657d8b73e057a8212d093150f6e72d1"}',X'96BCA0F5634290D696028B1E13BE520EE662A1BDE5E07334185474C58D524564');
INSERT INTO "events" VALUES(1,41,'sqmnar3cieexrtja',6,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":6,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.530Z","actor":"greedy","commandId":"sqmnar3cieexrtja:4","data":{"mark":"B","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"04325d90fda9ce756068367b564f36373ead4b0c5524bdb5049bbdad31d82500"}',X'906CB72B83561E2EA9163D0DBB6154FE8E779A08699F0C89C5585F862AA063D1');
INSERT INTO "events" VALUES(1,42,'sqmnar3cieexrtja',7,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":7,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.531Z","actor":"random","commandId":"sqmnar3cieexrtja:5","data":{"mark":"W","row":1,"col":3,"flipped":[[2,2],[2,3]],"chargedMs":0},"prevHash":"c55dd6974b09ef0fa4cc533833b8ce4a122670185de82d1804bebdb709f19d98"}',X'1D98067B0EED70D31E4FF441F30DDEE76863B00BD68214BFD7165AC13E935701');
INSERT INTO "events" VALUES(1,43,'sqmnar3cieexrtja',8,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":8,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.533Z","actor":"greedy","commandId":"sqmnar3cieexrtja:6","data":{"mark":"B","row":3,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"1b13a8fc5ddb355ed27ec3d1749810ef886f78d65c1ded0950d74ca8ed3c1752"}',X'32D81357E5F639520456594610403C09C7681EA08A6114BFCA4159550F7670C5');
INSERT INTO "events" VALUES(1,44,'sqmnar3cieexrtja',9,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":9,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.534Z","actor":"random","commandId":"sqmnar3cieexrtja:7","data":{"mark":"W","row":2,"col":0,"flipped":[[2,1]],"chargedMs":1},"prevHash":"c575b585d051f7bf74854132b4f8baa03bc77d22d219c691f6f97c329763b066"}',X'7C3A59930DC0DC54D77A3F01B99DD5C776BBD2F26CDB5258C32D567299F7FF64');
INSERT INTO "events" VALUES(1,45,'sqmnar3cieexrtja',10,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":10,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.535Z","actor":"greedy","commandId":"sqmnar3cieexrtja:8","data":{"mark":"B","row":1,"col":0,"flipped":[[2,0]],"chargedMs":0},"prevHash":"32e86f99770aaefa2284999a620dc78b85cd893ca48c272b0983f9a43792c1b8"}',X'B25B19DE478AC96EA0C8D6C5C9E107F0AFC2945225D70458BFA43F9212245E1A');
INSERT INTO "events" VALUES(1,46,'sqmnar3cieexrtja',11,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":11,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.536Z","actor":"random","commandId":"sqmnar3cieexrtja:9","data":{"mark":"W","row":0,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"4a710f0138b1f20a5879742e17d8eb191b850cc820a8021bd6f945b7ea81ccc1"}',X'E96261F7042296E4B7BD85E0A7FAD446C051A1CA6ED101C8E499F4EBCF1188C0');
INSERT INTO "events" VALUES(1,47,'sqmnar3cieexrtja',12,'TurnSkipped','{"streamId":"sqmnar3cieexrtja","version":12,"type":"TurnSkipped","schema":1,"at":"2027-01-04T04:14:58.536Z","actor":"random","commandId":"sqmnar3cieexrtja:9","data":{"mark":"B"},"prevHash":"67d85c7b6c6f890ed6b54e06e95beb2bed0535417263598d7821871995853964"}',X'FFEEE8D3DE2DD0787629FA3A8C9710E5A4030A7C67B28425D7627BC41F91844B');
INSERT INTO "events" VALUES(1,48,'sqmnar3cieexrtja',13,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":13,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.537Z","actor":"random","commandId":"sqmnar3cieexrtja:10","data":{"mark":"W","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0},"prevHash":"7bfaa8ececce6ed2126afd9e2e220eaebdbe402ef10decec9d7ec5615e7b714f"}',X'C62E9C01B16AF26EEC0AC96DA4DB81E4361224F6E48ED1805ED5D0A317E7E205');
INSERT INTO "events" VALUES(1,49,'sqmnar3cieexrtja',14,'DiscPlaced','{"streamId":"sqmnar3cieexrtja","version":14,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:14:58.538Z","actor":"greedy","commandId":"sqmnar3cieexrtja:11","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1],[1,1]],"chargedMs":0},"prevHash":"9d3d9b003b9afcece1d2760646ceced8e661b17238d95184fd41aeacd65dfb7a"}',X'B93200F6B35BB9A1121EA992602F74D63E79C8762901E5DEDFF624405A868772');
INSERT INTO "events" VALUES(1,50,'sqmnar3cieexrtja',15,'MatchEnded','{"streamId":"sqmnar3cieexrtja","version":15,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:14:58.538Z","actor":"greedy","commandId":"sqmnar3cieexrtja:11","data":{"winner":"random","winnerMark":"W","reason":"completed","pieceCounts":{"B":7,"W":9}},"prevHash":"a78e8f08963ed8e60c11120026b6508209f4efd340e0b65b0b27af59b5a0c271"}',X'5FF6BC7C13541977B6CC0CB98317358FCB676E9BFD22620CE4A3C7C8AF3AA668');
INSERT INTO "events" VALUES(0,48,'klhndr3koqqfrwyi',2,'MatchEnded','{"streamId":"klhndr3koqqfrwyi","version":2,"type":"MatchEnded","schema":1,"at":"2027-01-04T04:15:00.762Z","actor":"@clock","commandId":"klhndr3koqqfrwyi:0","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2027-01-04T04:14:58.523Z","deadline":"2027-01-04T04:14:59.781Z","creditedMs":1257},"prevHash":"3dd03dae5c5be027f20adcaa8ed7e9762db576fdf5b96001cfe1e1d5b4b01f87"}',X'6D80A623300038260C9E56E1EE8233E7AC8E30674087C582F47E99DF44BE515E');
INSERT INTO "events" VALUES(1,51,'oaqwupyx7tc5bjwl',2,'DiscPlaced','{"streamId":"oaqwupyx7tc5bjwl","version":2,"type":"DiscPlaced","schema":1,"at":"2027-01-04T04:15:01.250Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":1466},"prevHash":"10248380484fd0b690bdb5098a34c3034a0e072fa5e04c1f5b5383a01f9bf111"}',X'2BB50E88DC9D571789576E2C6ED36517F8718AFAB4061227F878448E998B5050');
CREATE TABLE heads (
	partition SMALLINT NOT NULL, 
	position BIGINT NOT NULL, 
	log_hash BLOB NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "heads" VALUES(0,48,X'6D80A623300038260C9E56E1EE8233E7AC8E30674087C582F47E99DF44BE515E');
INSERT INTO "heads" VALUES(1,51,X'2BB50E88DC9D571789576E2C6ED36517F8718AFAB4061227F878448E998B5050');
CREATE TABLE heartbeats (
	service TEXT NOT NULL, 
	partition SMALLINT NOT NULL, 
	beat_at BIGINT NOT NULL, 
	PRIMARY KEY (service, partition)
);
INSERT INTO "heartbeats" VALUES('command',0,1799036100281);
INSERT INTO "heartbeats" VALUES('command',1,1799036100281);
INSERT INTO "heartbeats" VALUES('projector',0,1799036100285);
INSERT INTO "heartbeats" VALUES('projector',1,1799036100285);
INSERT INTO "heartbeats" VALUES('bot',0,1799036100454);
INSERT INTO "heartbeats" VALUES('bot',1,1799036100454);
CREATE TABLE instances (
	service TEXT NOT NULL, 
	instance_id TEXT NOT NULL, 
	seen_at BIGINT NOT NULL, 
	address TEXT NOT NULL, 
	PRIMARY KEY (service, instance_id)
);
CREATE TABLE left_out_streams (
	stream_id TEXT NOT NULL, 
	PRIMARY KEY (stream_id)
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
	date TEXT, event TEXT, folded_names TEXT, tournament_id TEXT, both_moved BOOLEAN DEFAULT 1 NOT NULL, black_version INTEGER, white_version INTEGER, 
	PRIMARY KEY (match_id)
);
INSERT INTO "matches" VALUES('exhozxf4dsrtfg72',1,'bob','random',4,'seek',1799036097259,1,0,2,2,NULL,NULL,NULL,0,'..../.WB./.BW./....',NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "matches" VALUES('oaqwupyx7tc5bjwl',1,'alice','greedy',4,'operator',1799036097260,1,0,2,2,NULL,NULL,NULL,0,'..../.WB./.BW./....',NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "matches" VALUES('importedgame',0,'imported:Zoë','imported:=Ben',4,'import',1799036097223,4,1,3,0,'B','completed',1799036097223,0,'BBB./..../..../....',NULL,NULL,'zoe =ben',NULL,0,NULL,NULL);
INSERT INTO "matches" VALUES('mggfgv3qwi6eey2w',0,'alice','bob',8,'operator',1799036097224,2,0,2,2,NULL,'aborted',1799036097225,0,'......../......../......../...WB.../...BW.../......../......../........',NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "matches" VALUES('deg2s4hgdlkkopis',0,'alice','bob',8,'operator',1799036097226,3,0,2,2,'W','forfeit',1799036097231,0,'......../......../......../...WB.../...BW.../......../......../........',NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "matches" VALUES('e7exg6xwteueb6q7',0,'alice','bob',4,'tournament',1799036097234,5,3,3,3,'W','resignation',1799036097235,0,'WB../.WB./.BW./....',NULL,NULL,NULL,'i4val5mxyqpg6h4o',0,NULL,NULL);
INSERT INTO "matches" VALUES('e5voqd2lftvq7pf6',1,'alice','bob',8,'operator',1799036097226,5,2,4,1,'W','resignation',1799036097227,1,'......../......../......../...WB.../...BBB../......../......../........',NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "matches" VALUES('3v3s7t5ulwxy6pob',1,'alice','bob',4,'tournament',1799036097251,5,3,3,3,'W','resignation',1799036097253,0,'WB../.WB./.BW./....',NULL,NULL,NULL,'yek6mkzorsrqfq33',0,NULL,NULL);
INSERT INTO "matches" VALUES('pxbigyjubp656nvp',1,'bob','alice',4,'tournament',1799036097252,4,2,3,3,NULL,'aborted',1799036097253,0,'WB../.WB./.BW./....',NULL,NULL,NULL,'yek6mkzorsrqfq33',0,NULL,NULL);
INSERT INTO "matches" VALUES('sqmnar3cieexrtja',1,'greedy','random',4,'operator',1799036098520,15,12,7,9,'W','completed',1799036098538,0,'BBBW/BBWW/BWWW/BWWW',NULL,NULL,NULL,NULL,1,NULL,NULL);
INSERT INTO "matches" VALUES('klhndr3koqqfrwyi',0,'alice','bob',8,'operator',1799036098521,2,0,2,2,'W','timeout',1799036100762,0,'......../......../......../...WB.../...BW.../......../......../........',NULL,NULL,NULL,NULL,0,NULL,NULL);
CREATE TABLE meta (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "meta" VALUES('log_id','ac235926c9cb2aa9d682c150ce9c2c95');
INSERT INTO "meta" VALUES('partitions','2');
INSERT INTO "meta" VALUES('fingerprint','97eaf41a21aa06fcbc331af1cda9a11047f9d5ca6a12be8fc9f18ed72d166c0a');
INSERT INTO "meta" VALUES('epoch','62badf8acb885e5c');
INSERT INTO "meta" VALUES('closed epoch:1','');
INSERT INTO "meta" VALUES('restored at','1799036097141');
INSERT INTO "meta" VALUES('checkpoint_public_key','41f74d5a0cb71631f2905da405e5674c44f041eb8788388f86495c0a28b256ea');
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
INSERT INTO "notes" VALUES('deg2s4hgdlkkopis','alice',0,'note:2c714cf2e18d4bb7c9dd9b9e',0,1799036098515,0,'{"eval":1.5}',NULL,0,18,NULL,NULL,'A corner, if I can');
CREATE TABLE outages (
	ended_at BIGINT NOT NULL, 
	began_at BIGINT NOT NULL, 
	service TEXT NOT NULL, 
	PRIMARY KEY (ended_at, began_at, service)
);
INSERT INTO "outages" VALUES(1799036097780,1799036096899,'projector');
INSERT INTO "outages" VALUES(1799036098452,1799036096899,'bot');
CREATE TABLE presence (
	agent_id TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	seen_at BIGINT NOT NULL, 
	PRIMARY KEY (agent_id, channel)
);
CREATE TABLE program_ids (
	"key" TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
CREATE TABLE program_setups (
	tournament_id TEXT NOT NULL, 
	options TEXT NOT NULL, 
	linked BLOB NOT NULL, 
	PRIMARY KEY (tournament_id)
);
CREATE TABLE programs (
	tournament_id TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	details TEXT NOT NULL, 
	sources BLOB, 
	PRIMARY KEY (tournament_id, agent_id)
);
CREATE TABLE rating_samples (
	tournament_id TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	period INTEGER NOT NULL, 
	sampled_at BIGINT NOT NULL, 
	rating INTEGER NOT NULL, 
	margin INTEGER NOT NULL, 
	PRIMARY KEY (tournament_id, agent_id, version, period)
);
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
INSERT INTO "receipts" VALUES('@setup','register:random',NULL,NULL,NULL,NULL,NULL,1799036096904,'{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:greedy',NULL,NULL,NULL,NULL,NULL,1799036096904,'{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:positional',NULL,NULL,NULL,NULL,NULL,1799036096904,'{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:classic',NULL,NULL,NULL,NULL,NULL,1799036096904,'{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:master',NULL,NULL,NULL,NULL,NULL,1799036096904,'{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}');
INSERT INTO "receipts" VALUES('@cli:operator','9a3de59f170729b0adcddabb',NULL,NULL,NULL,NULL,NULL,1799036097134,'{"commandId":"9a3de59f170729b0adcddabb","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"recordRestore","restored":{"epoch":"62badf8acb885e5c","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}}}}');
INSERT INTO "receipts" VALUES('@cli:operator','2c42efa1d9bba35a500dfbd9',NULL,NULL,NULL,NULL,NULL,1799036097139,'{"commandId":"2c42efa1d9bba35a500dfbd9","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"classic"}}');
INSERT INTO "receipts" VALUES('@cli:operator','f6cd1b762caf2380123dca54',NULL,NULL,NULL,NULL,NULL,1799036097139,'{"commandId":"f6cd1b762caf2380123dca54","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"greedy"}}');
INSERT INTO "receipts" VALUES('@cli:operator','cb2f6db9eeb2a9b774f125cc',NULL,NULL,NULL,NULL,NULL,1799036097139,'{"commandId":"cb2f6db9eeb2a9b774f125cc","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"master"}}');
INSERT INTO "receipts" VALUES('@cli:operator','4201afad3b850e191c14dc8e',NULL,NULL,NULL,NULL,NULL,1799036097139,'{"commandId":"4201afad3b850e191c14dc8e","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"positional"}}');
INSERT INTO "receipts" VALUES('@cli:operator','9efe8fb40fc221e636074737',NULL,NULL,NULL,NULL,NULL,1799036097139,'{"commandId":"9efe8fb40fc221e636074737","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"random"}}');
INSERT INTO "receipts" VALUES('@cli:test','e9b28196b6ab5094b9b7f2c0',NULL,NULL,NULL,NULL,NULL,1799036097208,'{"commandId":"e9b28196b6ab5094b9b7f2c0","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:test','4d3415f812ab7724582d5ff7',NULL,NULL,NULL,NULL,NULL,1799036097211,'{"commandId":"4d3415f812ab7724582d5ff7","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:test','a37135c373321c4aa6e9ae28',NULL,NULL,NULL,NULL,NULL,1799036097212,'{"commandId":"a37135c373321c4aa6e9ae28","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}');
INSERT INTO "receipts" VALUES('gone','a4a71a56104fed5fa815be40',NULL,NULL,NULL,NULL,NULL,1799036097213,'{"commandId":"a4a71a56104fed5fa815be40","agentId":"gone","matchId":null,"turnNumber":null,"action":{"type":"setSigningKey","agentId":"gone","key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"}}');
INSERT INTO "receipts" VALUES('@cli:test','82263fcc182334fbab8f38c9',NULL,NULL,NULL,NULL,NULL,1799036097215,'{"commandId":"82263fcc182334fbab8f38c9","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"resetSigningKey","agentId":"gone","reason":"The key was lost"}}');
INSERT INTO "receipts" VALUES('@cli:test','2488ded0d48bdc366ccfc9a3',NULL,NULL,NULL,NULL,NULL,1799036097216,'{"commandId":"2488ded0d48bdc366ccfc9a3","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"showToken","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','070514b7c3364e34288e6982',NULL,NULL,NULL,NULL,NULL,1799036097217,'{"commandId":"070514b7c3364e34288e6982","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"openInbox","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','a3c1d13119f57cd2c4401053',NULL,NULL,NULL,NULL,NULL,1799036097217,'{"commandId":"a3c1d13119f57cd2c4401053","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','67c440763b92690a4f33d725',NULL,NULL,NULL,NULL,NULL,1799036097219,'{"commandId":"67c440763b92690a4f33d725","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','fcf95937371e2399873a7e1f',NULL,NULL,NULL,NULL,NULL,1799036097219,'{"commandId":"fcf95937371e2399873a7e1f","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"issueInvitation","invitationId":"1111111111111111111111111111111111111111111111111111111111111111","uses":2,"days":7}}');
INSERT INTO "receipts" VALUES('@cli:test','dd5b7748ee52929edd6c9666',NULL,NULL,NULL,NULL,NULL,1799036097220,'{"commandId":"dd5b7748ee52929edd6c9666","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"useInvitation","invitationId":"1111111111111111111111111111111111111111111111111111111111111111","agentId":"invited"}}');
INSERT INTO "receipts" VALUES('@cli:test','e4bac10896e07702833cab54',NULL,NULL,NULL,NULL,NULL,1799036097221,'{"commandId":"e4bac10896e07702833cab54","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"withdrawInvitation","invitationId":"1111111111111111111111111111111111111111111111111111111111111111"}}');
INSERT INTO "receipts" VALUES('invited','ce4d84111cd6bb136e66fdb1',NULL,NULL,NULL,NULL,NULL,1799036097221,'{"commandId":"ce4d84111cd6bb136e66fdb1","agentId":"invited","matchId":null,"turnNumber":null,"action":{"type":"signOut","expiresAt":"2026-01-01T00:00:00.000Z"}}');
INSERT INTO "receipts" VALUES('@cli:test','37e2743f522fee97272de919','importedgame',NULL,NULL,1,'{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}',1799036097223,'{"commandId":"37e2743f522fee97272de919","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}');
INSERT INTO "receipts" VALUES('@cli:test','748aba7e33d233782a3c29f8','mggfgv3qwi6eey2w',NULL,NULL,0,NULL,1799036097224,'{"commandId":"748aba7e33d233782a3c29f8","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}');
INSERT INTO "receipts" VALUES('@cli:test','5525c240f0fb5f5fd3309c6b','mggfgv3qwi6eey2w',NULL,NULL,0,'{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}',1799036097225,'{"commandId":"5525c240f0fb5f5fd3309c6b","agentId":"@cli:test","matchId":"mggfgv3qwi6eey2w","turnNumber":null,"action":{"type":"abortMatch"}}');
INSERT INTO "receipts" VALUES('@cli:test','41dd25deee6b86ebab455abc','e5voqd2lftvq7pf6',NULL,NULL,1,NULL,1799036097226,'{"commandId":"41dd25deee6b86ebab455abc","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}');
INSERT INTO "receipts" VALUES('@cli:test','4d88831cb94795d107d02aea','deg2s4hgdlkkopis',NULL,NULL,0,NULL,1799036097226,'{"commandId":"4d88831cb94795d107d02aea","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}');
INSERT INTO "receipts" VALUES('alice','c1','e5voqd2lftvq7pf6',NULL,NULL,2,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}',1799036097227,'{"commandId": "c1", "agentId": "alice", "matchId": "e5voqd2lftvq7pf6", "turnNumber": null, "action": {"type": "resign"}}');
INSERT INTO "receipts" VALUES('@cli:test','3ad3dbcc71c8bb191bc7e233','e5voqd2lftvq7pf6',NULL,NULL,2,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}',1799036097228,'{"commandId":"3ad3dbcc71c8bb191bc7e233","agentId":"@cli:test","matchId":"e5voqd2lftvq7pf6","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}');
INSERT INTO "receipts" VALUES('alice','c2','deg2s4hgdlkkopis','no_flips','A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.',0,'{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}',1799036097229,'{"commandId": "c2", "agentId": "alice", "matchId": "deg2s4hgdlkkopis", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}');
INSERT INTO "receipts" VALUES('@cli:test','4ef91dc5ef072bbe71ad3307','lostinarestore',NULL,NULL,NULL,NULL,1799036097232,'{"commandId":"4ef91dc5ef072bbe71ad3307","agentId":"@cli:test","matchId":"lostinarestore","turnNumber":null,"action":{"type":"retireMatch","result":null}}');
INSERT INTO "receipts" VALUES('@cli:test','1f4d792d82dedcefbea7624a',NULL,NULL,NULL,NULL,NULL,1799036097232,'{"commandId":"1f4d792d82dedcefbea7624a","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null}}}');
INSERT INTO "receipts" VALUES('@cli:test','f8be57c6a2062186bc5379e7',NULL,NULL,NULL,NULL,NULL,1799036097233,'{"commandId":"f8be57c6a2062186bc5379e7","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"setPrograms","tournamentId":"i4val5mxyqpg6h4o","digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}}}');
INSERT INTO "receipts" VALUES('@cli:test','3aed49f3a3a1f63ba4f04a17','e7exg6xwteueb6q7',NULL,NULL,2,NULL,1799036097234,'{"commandId":"3aed49f3a3a1f63ba4f04a17","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"i4val5mxyqpg6h4o","game":1,"black":"alice","white":"bob"}}');
INSERT INTO "receipts" VALUES('alice','c3','e7exg6xwteueb6q7',NULL,NULL,3,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}',1799036097235,'{"commandId": "c3", "agentId": "alice", "matchId": "e7exg6xwteueb6q7", "turnNumber": null, "action": {"type": "resign"}}');
INSERT INTO "receipts" VALUES('@cli:test','81711cb433a223f692f1efe8',NULL,NULL,NULL,NULL,NULL,1799036097235,'{"commandId":"81711cb433a223f692f1efe8","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"i4val5mxyqpg6h4o","game":1,"matchId":"e7exg6xwteueb6q7"}}');
INSERT INTO "receipts" VALUES('@cli:test','842caf6e405190e986c34aa1',NULL,NULL,NULL,NULL,NULL,1799036097237,'{"commandId":"842caf6e405190e986c34aa1","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rerunEntrant","tournamentId":"i4val5mxyqpg6h4o","agentId":"alice"}}');
INSERT INTO "receipts" VALUES('@cli:test','c1079e0bc93b4261c25284fb',NULL,NULL,NULL,NULL,NULL,1799036097237,'{"commandId":"c1079e0bc93b4261c25284fb","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"i4val5mxyqpg6h4o"}}');
INSERT INTO "receipts" VALUES('@cli:test','377bba329448cdd81668d425',NULL,NULL,NULL,NULL,NULL,1799036097238,'{"commandId":"377bba329448cdd81668d425","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":[],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null,"season":{"closesAt":null,"lateUntil":null,"entriesPerDay":50}}}}');
INSERT INTO "receipts" VALUES('alice','2693620a05d6789600b963dd955de06e5543f2f28304576254a9b60ee81f0a0f',NULL,NULL,NULL,NULL,NULL,1799036097239,'{"commandId":"2693620a05d6789600b963dd955de06e5543f2f28304576254a9b60ee81f0a0f","agentId":"alice","matchId":null,"turnNumber":null,"action":{"type":"submitEntry","tournamentId":"dlpdfmbzmxpynaao","entryId":"ajxgydfhcfchecw3","digest":"f5b2b1850cabd8fbb4c0a81e29148d99be49f360a4f943ca4a04c2f17625981c"}}');
INSERT INTO "receipts" VALUES('@cli:test','6648b9b1875f25196fc5fee1',NULL,NULL,NULL,NULL,NULL,1799036097241,'{"commandId":"6648b9b1875f25196fc5fee1","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startQualifying","tournamentId":"dlpdfmbzmxpynaao","agentId":"alice","version":1,"openings":[],"takesOpenings":true}}');
INSERT INTO "receipts" VALUES('@cli:test','ed46c5a7abaaf1978687e46f',NULL,NULL,NULL,NULL,NULL,1799036097243,'{"commandId":"ed46c5a7abaaf1978687e46f","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"judgeEntry","tournamentId":"dlpdfmbzmxpynaao","agentId":"alice","version":1,"buildFailed":false}}');
INSERT INTO "receipts" VALUES('bob','d412eb8564a58ef0ef275242462ba8b06250d1c393f73e1891b3b2f54f93c2b1',NULL,NULL,NULL,NULL,NULL,1799036097244,'{"commandId":"d412eb8564a58ef0ef275242462ba8b06250d1c393f73e1891b3b2f54f93c2b1","agentId":"bob","matchId":null,"turnNumber":null,"action":{"type":"submitEntry","tournamentId":"dlpdfmbzmxpynaao","entryId":"kqnt6pcv3rfhncqh","digest":"f5b2b1850cabd8fbb4c0a81e29148d99be49f360a4f943ca4a04c2f17625981c"}}');
INSERT INTO "receipts" VALUES('@cli:test','72c0088776866113a6d74dba',NULL,NULL,NULL,NULL,NULL,1799036097246,'{"commandId":"72c0088776866113a6d74dba","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"judgeEntry","tournamentId":"dlpdfmbzmxpynaao","agentId":"bob","version":1,"buildFailed":true}}');
INSERT INTO "receipts" VALUES('@cli:test','624db6de23073567cddbaa60',NULL,NULL,NULL,NULL,NULL,1799036097247,'{"commandId":"624db6de23073567cddbaa60","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"closeSeason","tournamentId":"dlpdfmbzmxpynaao"}}');
INSERT INTO "receipts" VALUES('@cli:test','2f67a752479b6261ccf9bcd3',NULL,NULL,NULL,NULL,NULL,1799036097247,'{"commandId":"2f67a752479b6261ccf9bcd3","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}');
INSERT INTO "receipts" VALUES('@cli:test','c865366d8f271d67940adae0',NULL,NULL,NULL,NULL,NULL,1799036097248,'{"commandId":"c865366d8f271d67940adae0","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"disqualifyEntrant","tournamentId":"7v6v6cnzb54qr7fl","agentId":"alice","reason":"Not her own work"}}');
INSERT INTO "receipts" VALUES('@cli:test','1b3dbfca8e28ab536415645b',NULL,NULL,NULL,NULL,NULL,1799036097249,'{"commandId":"1b3dbfca8e28ab536415645b","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"7v6v6cnzb54qr7fl"}}');
INSERT INTO "receipts" VALUES('@cli:test','e73912a85442840f3f7baa16',NULL,NULL,NULL,NULL,NULL,1799036097249,'{"commandId":"e73912a85442840f3f7baa16","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"finalizeTournament","tournamentId":"7v6v6cnzb54qr7fl","reason":"No appeal came"}}');
INSERT INTO "receipts" VALUES('@cli:test','e27418574974a0039c4a082c',NULL,NULL,NULL,NULL,NULL,1799036097250,'{"commandId":"e27418574974a0039c4a082c","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}');
INSERT INTO "receipts" VALUES('@cli:test','103eb013ee90397f2c1a2e30','3v3s7t5ulwxy6pob',NULL,NULL,2,NULL,1799036097251,'{"commandId":"103eb013ee90397f2c1a2e30","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"yek6mkzorsrqfq33","game":1,"black":"alice","white":"bob"}}');
INSERT INTO "receipts" VALUES('@cli:test','6f75d354fa68b4a768e75e47','pxbigyjubp656nvp',NULL,NULL,2,NULL,1799036097252,'{"commandId":"6f75d354fa68b4a768e75e47","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"yek6mkzorsrqfq33","game":2,"black":"bob","white":"alice"}}');
INSERT INTO "receipts" VALUES('alice','c4','3v3s7t5ulwxy6pob',NULL,NULL,3,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}',1799036097252,'{"commandId": "c4", "agentId": "alice", "matchId": "3v3s7t5ulwxy6pob", "turnNumber": null, "action": {"type": "resign"}}');
INSERT INTO "receipts" VALUES('@cli:test','1a287961202b6714bbe9af41','pxbigyjubp656nvp',NULL,NULL,2,'{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}}',1799036097253,'{"commandId":"1a287961202b6714bbe9af41","agentId":"@cli:test","matchId":"pxbigyjubp656nvp","turnNumber":null,"action":{"type":"abortMatch"}}');
INSERT INTO "receipts" VALUES('@cli:test','7a73f690e77f07297e0b7b84',NULL,NULL,NULL,NULL,NULL,1799036097254,'{"commandId":"7a73f690e77f07297e0b7b84","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"yek6mkzorsrqfq33","game":1,"matchId":"3v3s7t5ulwxy6pob"}}');
INSERT INTO "receipts" VALUES('@cli:test','3f3e2f4c08ce8a50943b6fd1',NULL,NULL,NULL,NULL,NULL,1799036097255,'{"commandId":"3f3e2f4c08ce8a50943b6fd1","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"yek6mkzorsrqfq33","game":2,"matchId":"pxbigyjubp656nvp"}}');
INSERT INTO "receipts" VALUES('@cli:test','54062ae5b01ae6839e463c7c',NULL,NULL,NULL,NULL,NULL,1799036097255,'{"commandId":"54062ae5b01ae6839e463c7c","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"yek6mkzorsrqfq33"}}');
INSERT INTO "receipts" VALUES('bob','c5','exhozxf4dsrtfg72',NULL,NULL,0,NULL,1799036097256,'{"commandId": "c5", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}');
INSERT INTO "receipts" VALUES('@cli:test','dbd399f1d5c3af367441e921','oaqwupyx7tc5bjwl',NULL,NULL,0,NULL,1799036097260,'{"commandId":"dbd399f1d5c3af367441e921","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}');
INSERT INTO "receipts" VALUES('@cli:test','802047837b2fa97a5f19ef26','sqmnar3cieexrtja',NULL,NULL,0,NULL,1799036098519,'{"commandId":"802047837b2fa97a5f19ef26","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}');
INSERT INTO "receipts" VALUES('@cli:test','652036cd05f95e61051a1bc5','klhndr3koqqfrwyi',NULL,NULL,0,NULL,1799036098520,'{"commandId":"652036cd05f95e61051a1bc5","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}');
INSERT INTO "receipts" VALUES('greedy','sqmnar3cieexrtja:0','sqmnar3cieexrtja',NULL,NULL,1,NULL,1799036098522,'{"commandId":"sqmnar3cieexrtja:0","agentId":"greedy","matchId":"sqmnar3cieexrtja","turnNumber":0,"action":{"type":"move","row":2,"col":3}}');
INSERT INTO "receipts" VALUES('random','sqmnar3cieexrtja:1','sqmnar3cieexrtja',NULL,NULL,2,NULL,1799036098526,'{"commandId":"sqmnar3cieexrtja:1","agentId":"random","matchId":"sqmnar3cieexrtja","turnNumber":1,"action":{"type":"move","row":3,"col":3}}');
INSERT INTO "receipts" VALUES('greedy','sqmnar3cieexrtja:2','sqmnar3cieexrtja',NULL,NULL,3,NULL,1799036098528,'{"commandId":"sqmnar3cieexrtja:2","agentId":"greedy","matchId":"sqmnar3cieexrtja","turnNumber":2,"action":{"type":"move","row":3,"col":2}}');
INSERT INTO "receipts" VALUES('random','sqmnar3cieexrtja:3','sqmnar3cieexrtja',NULL,NULL,4,NULL,1799036098529,'{"commandId":"sqmnar3cieexrtja:3","agentId":"random","matchId":"sqmnar3cieexrtja","turnNumber":3,"action":{"type":"move","row":3,"col":1}}');
INSERT INTO "receipts" VALUES('greedy','sqmnar3cieexrtja:4','sqmnar3cieexrtja',NULL,NULL,5,NULL,1799036098530,'{"commandId":"sqmnar3cieexrtja:4","agentId":"greedy","matchId":"sqmnar3cieexrtja","turnNumber":4,"action":{"type":"move","row":0,"col":0}}');
INSERT INTO "receipts" VALUES('random','sqmnar3cieexrtja:5','sqmnar3cieexrtja',NULL,NULL,6,NULL,1799036098531,'{"commandId":"sqmnar3cieexrtja:5","agentId":"random","matchId":"sqmnar3cieexrtja","turnNumber":5,"action":{"type":"move","row":1,"col":3}}');
INSERT INTO "receipts" VALUES('greedy','sqmnar3cieexrtja:6','sqmnar3cieexrtja',NULL,NULL,7,NULL,1799036098532,'{"commandId":"sqmnar3cieexrtja:6","agentId":"greedy","matchId":"sqmnar3cieexrtja","turnNumber":6,"action":{"type":"move","row":3,"col":0}}');
INSERT INTO "receipts" VALUES('random','sqmnar3cieexrtja:7','sqmnar3cieexrtja',NULL,NULL,8,NULL,1799036098534,'{"commandId":"sqmnar3cieexrtja:7","agentId":"random","matchId":"sqmnar3cieexrtja","turnNumber":7,"action":{"type":"move","row":2,"col":0}}');
INSERT INTO "receipts" VALUES('greedy','sqmnar3cieexrtja:8','sqmnar3cieexrtja',NULL,NULL,9,NULL,1799036098535,'{"commandId":"sqmnar3cieexrtja:8","agentId":"greedy","matchId":"sqmnar3cieexrtja","turnNumber":8,"action":{"type":"move","row":1,"col":0}}');
INSERT INTO "receipts" VALUES('random','sqmnar3cieexrtja:9','sqmnar3cieexrtja',NULL,NULL,10,NULL,1799036098536,'{"commandId":"sqmnar3cieexrtja:9","agentId":"random","matchId":"sqmnar3cieexrtja","turnNumber":9,"action":{"type":"move","row":0,"col":3}}');
INSERT INTO "receipts" VALUES('random','sqmnar3cieexrtja:10','sqmnar3cieexrtja',NULL,NULL,11,NULL,1799036098537,'{"commandId":"sqmnar3cieexrtja:10","agentId":"random","matchId":"sqmnar3cieexrtja","turnNumber":10,"action":{"type":"move","row":0,"col":1}}');
INSERT INTO "receipts" VALUES('greedy','sqmnar3cieexrtja:11','sqmnar3cieexrtja',NULL,NULL,12,'{"winner":"random","winnerMark":"W","reason":"completed","pieceCounts":{"B":7,"W":9}}',1799036098538,'{"commandId":"sqmnar3cieexrtja:11","agentId":"greedy","matchId":"sqmnar3cieexrtja","turnNumber":11,"action":{"type":"move","row":0,"col":2}}');
INSERT INTO "receipts" VALUES('@clock','klhndr3koqqfrwyi:0','klhndr3koqqfrwyi',NULL,NULL,0,'{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}',1799036100031,'{"commandId":"klhndr3koqqfrwyi:0","agentId":"@clock","matchId":"klhndr3koqqfrwyi","turnNumber":0,"action":{"type":"timeOut"}}');
INSERT INTO "receipts" VALUES('alice','first','oaqwupyx7tc5bjwl',NULL,NULL,1,NULL,1799036101246,'{"commandId": "first", "agentId": "alice", "matchId": "oaqwupyx7tc5bjwl", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}');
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
CREATE TABLE roster_rows (
	roster_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	invitation_id TEXT NOT NULL, 
	headings TEXT NOT NULL, 
	cells TEXT NOT NULL, 
	PRIMARY KEY (roster_id, number)
);
CREATE TABLE seeks (
	seek_id TEXT NOT NULL, 
	agent_id TEXT NOT NULL, 
	status TEXT NOT NULL, 
	PRIMARY KEY (seek_id)
);
INSERT INTO "seeks" VALUES('exhozxf4dsrtfg72','bob','matched');
CREATE TABLE snapshots (
	stream_id TEXT NOT NULL, 
	format SMALLINT NOT NULL, 
	state BLOB NOT NULL, 
	PRIMARY KEY (stream_id)
);
CREATE TABLE stalls (
	ended_at BIGINT NOT NULL, 
	began_at BIGINT NOT NULL, 
	PRIMARY KEY (ended_at, began_at)
);
INSERT INTO "stalls" VALUES(1799036098509,1799036098458);
CREATE TABLE tournaments (
	tournament_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	format TEXT NOT NULL, 
	entrants INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	PRIMARY KEY (tournament_id)
);
INSERT INTO "tournaments" VALUES('dlpdfmbzmxpynaao','','roundRobin',2,'running',1799036097238);
INSERT INTO "tournaments" VALUES('yek6mkzorsrqfq33','','roundRobin',2,'cancelled',1799036097250);
INSERT INTO "tournaments" VALUES('i4val5mxyqpg6h4o','','roundRobin',2,'cancelled',1799036097233);
INSERT INTO "tournaments" VALUES('7v6v6cnzb54qr7fl','','roundRobin',2,'cancelled',1799036097247);
CREATE TABLE tree_cursors (
	partition SMALLINT NOT NULL, 
	position BIGINT NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "tree_cursors" VALUES(0,47);
INSERT INTO "tree_cursors" VALUES(1,50);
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
INSERT INTO "tree_leaves" VALUES(0,'agent:random',1,X'472D225A91A2E6F3D011521841B69F0C29FDE9C7B97097B4E0F47A5B1E2A343B');
INSERT INTO "tree_leaves" VALUES(1,'agent:classic',1,X'802A9D6970AF9C3E1596A191E02CA0AB6D614B664496A176D165C8B815B797DF');
INSERT INTO "tree_leaves" VALUES(2,'agent:master',1,X'85A0EDE23DFF594B069C82E28701A7837478D96F2F98A59C7AA0DDB476C4E7B9');
INSERT INTO "tree_leaves" VALUES(3,'log:restores',1,X'67F0466C6BEC12E381093C5121B175003C6B79EAC950E7F463C26072BD1C93C4');
INSERT INTO "tree_leaves" VALUES(4,'agent:classic',2,X'9047C1046D990E94E31DA084D4F49AA5C293CC223D79BD2A5DA02F3CC4DE5B66');
INSERT INTO "tree_leaves" VALUES(5,'agent:master',2,X'9B5DEE1AC9CAF926F6DA84E8A1BDC03C588A5EF91B9B4C0191D7EAFE663704B4');
INSERT INTO "tree_leaves" VALUES(6,'agent:random',2,X'FB1ED96352C5F132DC79E6F7DA3A9C8D0E8F556EC00FC5AB2D5F9DD0C19257C4');
INSERT INTO "tree_leaves" VALUES(7,'agent:alice',1,X'4C62FCD92283D56767727D0A41845DF87E9D4071CF641D155433223E297286E3');
INSERT INTO "tree_leaves" VALUES(8,'agent:bob',1,X'714E452EB509A0D8DE76E565BC7206FEB1C29596EBBC15FCC41255F6A88549E6');
INSERT INTO "tree_leaves" VALUES(9,'agent:gone',1,X'4BF2DB6FE35F8E50450E292C465D6191ABB392B72F0555CD1D2F6257DBAFE51D');
INSERT INTO "tree_leaves" VALUES(10,'agent:gone',2,X'3AF01969DACDFC3E9E8EBB46966844D8D5041B19C308F9BCFC7A4AF4E56AA3E2');
INSERT INTO "tree_leaves" VALUES(11,'agent:gone',3,X'4233D5F28E429080CFFC9EBBC901048745F0E69FBB329E69AA05697C3A03DC1C');
INSERT INTO "tree_leaves" VALUES(12,'agent:gone',4,X'B4B70126DC5432571441233F2621D7ECE20113B6AF1EDA119EA9A37659FBF604');
INSERT INTO "tree_leaves" VALUES(13,'agent:gone',5,X'7558671A078F768B311869BD02848F6E3E4EE13B184D96C18F0517D7A5424895');
INSERT INTO "tree_leaves" VALUES(14,'agent:gone',6,X'8DDCB420E2DFD9AC98059F7A96223C5F54BA0E6430BE1D3E0CEE7FA369B3C029');
INSERT INTO "tree_leaves" VALUES(15,'agent:gone',7,X'6C1849BAD35AF45ACE3C7F9C24C9463332ECB5E18C289E371ABACCA974CA5CDE');
INSERT INTO "tree_leaves" VALUES(16,'agent:invited',1,X'8C296FB0086AD6EE1320F6918A1DF2C130F448D64799839041EBB1831472E3DC');
INSERT INTO "tree_leaves" VALUES(17,'importedgame',4,X'4F4254B0BD1984D5AF6BF5DD1A3645AE6737E435C5E63292496E1E2E3CD41030');
INSERT INTO "tree_leaves" VALUES(18,'mggfgv3qwi6eey2w',2,X'04014E3CA2FEB9B7325B561CC86074859A54C60D9ECEFC428064929053CB5243');
INSERT INTO "tree_leaves" VALUES(19,'deg2s4hgdlkkopis',3,X'96670EA06AAE353E9B5F29136BFC6CB42089046DADC8BB5C1B804989C0E7B3F6');
INSERT INTO "tree_leaves" VALUES(20,'lostinarestore',1,X'8107D8F03758D11068DCFEDB1C4C106FD5F7F34442F270ED35E03A1B7C22C415');
INSERT INTO "tree_leaves" VALUES(21,'e7exg6xwteueb6q7',5,X'D04E65195062E213520BDE8A5AB9F65D9C196365B897B1B6698CF3C94B8A2704');
INSERT INTO "tree_leaves" VALUES(22,'tournament:yek6mkzorsrqfq33',6,X'5D92D60CC5DEA44C5E43696B242BE52FBFAFBFE8015259C01D58963DFC16690E');
INSERT INTO "tree_leaves" VALUES(23,'agent:greedy',1,X'22AA60F2D6B78D3CA8FC2BDF5537D1F2BD71212CA80F6602BDB7534C5501D20B');
INSERT INTO "tree_leaves" VALUES(24,'agent:positional',1,X'8E0C37CD5F9391C1D1B3379330282E16CCEA665B3C21AF6EEE8FD4B85E87EE2D');
INSERT INTO "tree_leaves" VALUES(25,'agent:greedy',2,X'C28B130275AE19BC4E520B1073E35CF0DF2DABC1710011A258C4B62C7B95D9A9');
INSERT INTO "tree_leaves" VALUES(26,'agent:positional',2,X'8F6FD6143DA7CA7FE374A8875E116FF2BAF20BD387012A3DFF0E7C857B56822C');
INSERT INTO "tree_leaves" VALUES(27,'e5voqd2lftvq7pf6',4,X'578903A78B644C0686AE55E4BA739F638A245E2FE5C5BF1192C7E88F8B3DFEBA');
INSERT INTO "tree_leaves" VALUES(28,'e5voqd2lftvq7pf6',5,X'5B058E501BA0C01DCB4B6811508E1B5FDA250200D3B052F9A99558A4B846CAD9');
INSERT INTO "tree_leaves" VALUES(29,'tournament:i4val5mxyqpg6h4o',6,X'D0793DC14B78BF500858EB4402EC060013D12E03643DF665325D42F2D37B86BA');
INSERT INTO "tree_leaves" VALUES(30,'tournament:7v6v6cnzb54qr7fl',3,X'9DB7DFA25D12F58D2A569744D6931D0225DDEB5C686A0369E5DBAD3017BF808C');
INSERT INTO "tree_leaves" VALUES(31,'tournament:7v6v6cnzb54qr7fl',4,X'1C19C86653E13096A8DF0615BD93D3277388622D1134A824C1698A6D26947E34');
INSERT INTO "tree_leaves" VALUES(32,'3v3s7t5ulwxy6pob',5,X'5A31CF1C0F0E3AD051F26382B5746B385A7462F1BB3E3C7D0B6ACB107C7C2CA0');
INSERT INTO "tree_leaves" VALUES(33,'pxbigyjubp656nvp',4,X'3BB31B5DC02BA76737E8D20A569E5559FFD84183CB3961C714DBADF947E7C3DA');
INSERT INTO "tree_leaves" VALUES(34,'sqmnar3cieexrtja',15,X'07B4B5FE98389ED585E3F84AC1A8B25F7A6E0C9D689F74338B1CC92DD75AFD98');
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
INSERT INTO "turns" VALUES('exhozxf4dsrtfg72',1,'bob',0,1799036097773,600000,NULL);
INSERT INTO "turns" VALUES('oaqwupyx7tc5bjwl',1,'alice',0,1799036097773,600000,600000);
CREATE TABLE uploads (
	tournament_id TEXT NOT NULL, 
	entry_id TEXT NOT NULL, 
	file TEXT NOT NULL, 
	kind TEXT, 
	build_log TEXT, 
	content BLOB NOT NULL, 
	PRIMARY KEY (tournament_id, entry_id)
);
INSERT INTO "uploads" VALUES('dlpdfmbzmxpynaao','ajxgydfhcfchecw3','bot.c',NULL,NULL,X'696E74206D616B654D6F76653B');
INSERT INTO "uploads" VALUES('dlpdfmbzmxpynaao','kqnt6pcv3rfhncqh','bot.c',NULL,NULL,X'696E74206D616B654D6F76653B');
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
CREATE UNIQUE INDEX program_ids_by_agent ON program_ids (agent_id);
CREATE INDEX events_rulings ON events (stream_id, type, version) WHERE stream_id >= 'tournament:' AND type IN ('EntrantDisqualified', 'EntrantReset', 'EntryAccepted', 'TournamentEnded', 'TournamentFinalized');
CREATE INDEX receipts_rejected ON receipts (match_id, code) WHERE code IS NOT NULL;
COMMIT;
