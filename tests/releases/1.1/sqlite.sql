BEGIN TRANSACTION;
CREATE TABLE agents (
	agent_id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	revoked BOOLEAN NOT NULL, 
	registered_at BIGINT NOT NULL, 
	PRIMARY KEY (agent_id)
);
INSERT INTO "agents" VALUES('random','house',0,1798584811626);
INSERT INTO "agents" VALUES('classic','house',0,1798584811626);
INSERT INTO "agents" VALUES('master','house',0,1798584811626);
INSERT INTO "agents" VALUES('alice','player',0,1798584812105);
INSERT INTO "agents" VALUES('bob','player',0,1798584812107);
INSERT INTO "agents" VALUES('gone','player',1,1798584812108);
INSERT INTO "agents" VALUES('invited','player',0,1798584812115);
INSERT INTO "agents" VALUES('greedy','house',0,1798584811626);
INSERT INTO "agents" VALUES('positional','house',0,1798584811626);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0008');
CREATE TABLE cursors (
	partition SMALLINT NOT NULL, 
	projected BIGINT NOT NULL, 
	published BIGINT NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "cursors" VALUES(0,45,45);
INSERT INTO "cursors" VALUES(1,40,40);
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
INSERT INTO "events" VALUES(0,1,'agent:random',1,'AgentRegistered','{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:31.626Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"5ad4618a2ebfccf05ca1edd7a6d1cc6b"},"prevHash":null}',X'20D55C3A0031795DD092C6805AD537629FF49764880CAE2C61B2EBC870567C6B');
INSERT INTO "events" VALUES(1,1,'agent:greedy',1,'AgentRegistered','{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:31.626Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"ac190966263d57a399a733d975ae2b99"},"prevHash":null}',X'EB75D173841356FC47AEBCDFFCB5583EC7D56685158599D26857F61226BF526D');
INSERT INTO "events" VALUES(1,2,'agent:positional',1,'AgentRegistered','{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:31.626Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"d0e2b9b11cbf50f38bb9f335d3451250"},"prevHash":null}',X'5CA5697F9396FDA0833CC0DBC660030449FD919029A768D4C8343121AE01AE51');
INSERT INTO "events" VALUES(0,2,'agent:classic',1,'AgentRegistered','{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:31.626Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"918bc56c1be106d709a5858e82f6092a"},"prevHash":null}',X'FC12EEA224E5C57BF9EB5FCE44FA5D62618C126E6AB4EA6844319F465B860322');
INSERT INTO "events" VALUES(0,3,'agent:master',1,'AgentRegistered','{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:31.626Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"1ef03993fdde2ec84021709668c2475b"},"prevHash":null}',X'F5E2CC5A360BA03B4674954DF173C1EEA3BDAFA9B5FB3F6D2B3DF107E3780FEC');
INSERT INTO "events" VALUES(0,4,'log:restores',1,'LogRestored','{"streamId":"log:restores","version":1,"type":"LogRestored","schema":1,"at":"2026-12-29T22:53:32.077Z","actor":"@cli:operator","commandId":"9157646f77942bdcb6865b87","data":{"epoch":"369a2e239632d414","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}},"prevHash":null}',X'64543FD442B0C31C9942901F0E92410A911FC5DBC6485496791A50A6DEAE0FB4');
INSERT INTO "events" VALUES(0,5,'agent:alice',1,'AgentRegistered','{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:32.105Z","actor":"@cli:test","commandId":"e1b23a3bbffed2380b7ae90e","data":{"agentId":"alice","role":"player","salt":"43bf8e8310e60a905f94b6b4bdc34eee"},"prevHash":null}',X'6502613C1C46353CC704A90139ADAEAD034DF11C3101B5203E1BBECE78402890');
INSERT INTO "events" VALUES(0,6,'agent:bob',1,'AgentRegistered','{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:32.107Z","actor":"@cli:test","commandId":"1bc0aa0b596313882c3b6063","data":{"agentId":"bob","role":"player","salt":"9b016f503e74cb998689ad67e76f12b5"},"prevHash":null}',X'47E9BF6E13C35CF6688E3A804A4ABAE3D0853070944FA42032C538313C583DFB');
INSERT INTO "events" VALUES(0,7,'agent:gone',1,'AgentRegistered','{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:32.108Z","actor":"@cli:test","commandId":"3391d5ba9678753c6bf24c69","data":{"agentId":"gone","role":"player","salt":"aa6f153293654c5af08d8e92aea3c3f7"},"prevHash":null}',X'29BDDD29E52CB44EB9DC236D5D7912E9DF898C48B274AFE4C3D48C27F3BE7912');
INSERT INTO "events" VALUES(0,8,'agent:gone',2,'SigningKeySet','{"streamId":"agent:gone","version":2,"type":"SigningKeySet","schema":1,"at":"2026-12-29T22:53:32.109Z","actor":"gone","commandId":"22b6db61d56700dd718bb984","data":{"key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"},"prevHash":"1d90108714aafe45f7b691d9a20026dc9ba93e61e8e47966f774551997848a49"}',X'3676CADCE868BBABEDEE42F4E1964B8F75EFECEC33ED17F774440BA8410B1555');
INSERT INTO "events" VALUES(0,9,'agent:gone',3,'SigningKeyReset','{"streamId":"agent:gone","version":3,"type":"SigningKeyReset","schema":1,"at":"2026-12-29T22:53:32.111Z","actor":"@cli:test","commandId":"a8c96af7237e5274e97655c6","data":{"reason":"The key was lost"},"prevHash":"e2febddfaa3e9a1ea29bf3139a21857f8527c8cbedacedd5e2b09359d408e034"}',X'CE5AF03B1660A79A54A5CB7E922333611667800C157C40C83F8292F0AD8002D3');
INSERT INTO "events" VALUES(0,10,'agent:gone',4,'TokenShown','{"streamId":"agent:gone","version":4,"type":"TokenShown","schema":1,"at":"2026-12-29T22:53:32.112Z","actor":"@cli:test","commandId":"a24f21c784a9a3b11a1eaa19","data":{},"prevHash":"c8b81b49552131ea043b17906488c83f88cf9e8b8598fb472daaa8d4107ea3ca"}',X'A08B0B695437348793F2E345639EDB60CFB960552A6B5498F2E6F56189F2F82E');
INSERT INTO "events" VALUES(0,11,'agent:gone',5,'InboxOpened','{"streamId":"agent:gone","version":5,"type":"InboxOpened","schema":1,"at":"2026-12-29T22:53:32.113Z","actor":"@cli:test","commandId":"e899a2e96932e3c23e573f9b","data":{"agentId":"gone"},"prevHash":"80651a2ea8e0d88fb3e291462654485ae912292c95a8ee63ffad735d6af2a90f"}',X'7210624C1310D45DC60831B5440F541ADBA4C9F00E2741251D8192DD20799FF4');
INSERT INTO "events" VALUES(0,12,'agent:gone',6,'KeyRotated','{"streamId":"agent:gone","version":6,"type":"KeyRotated","schema":1,"at":"2026-12-29T22:53:32.113Z","actor":"@cli:test","commandId":"b8675ec9b7c4551ef66fcb86","data":{"salt":"36b0fd952c561cc4be4511e338a07e71"},"prevHash":"76bb79d79bdc6a95e68b9245eea46c13d87db4423d1a86f1d666bdc3a22c063a"}',X'B54B5AF48B4177184624F71CC22797BE0CE2AD03D8B058DE2284225C66A8DCF2');
INSERT INTO "events" VALUES(0,13,'agent:gone',7,'AgentRevoked','{"streamId":"agent:gone","version":7,"type":"AgentRevoked","schema":1,"at":"2026-12-29T22:53:32.114Z","actor":"@cli:test","commandId":"fdb4f48a2f3b69ae4ab7ffd0","data":{},"prevHash":"fa29a3ccfdea68ea0e764664cdd4dc7ec16ced13b06502b72747aaee18224176"}',X'AFCC925AD0C662BF48D20F6C0D01FD7F78441DCBACBD9E9150DB0D743B273B21');
INSERT INTO "events" VALUES(1,3,'invitation:1111111111111111111111111111111111111111111111111111111111111111',1,'InvitationIssued','{"streamId":"invitation:1111111111111111111111111111111111111111111111111111111111111111","version":1,"type":"InvitationIssued","schema":1,"at":"2026-12-29T22:53:32.115Z","actor":"@cli:test","commandId":"ea8ad5dd5814feb61dcf6371","data":{"uses":2,"expiresAt":"2027-01-05T22:53:32.115Z"},"prevHash":null}',X'550E272552955E56157EC6E6B43519F6C0BF816DFB71CDF1EA65E0E66BC54E0A');
INSERT INTO "events" VALUES(1,4,'invitation:1111111111111111111111111111111111111111111111111111111111111111',2,'InvitationUsed','{"streamId":"invitation:1111111111111111111111111111111111111111111111111111111111111111","version":2,"type":"InvitationUsed","schema":1,"at":"2026-12-29T22:53:32.115Z","actor":"@cli:test","commandId":"4c6a40da1ac1236b5bfd7979","data":{"agentId":"invited"},"prevHash":"13596a12e62ebf82ee13b8c543ea356c5e4aea76ac32412f5e2a286c5128406d"}',X'85322B1C177672EDF2721DF5890672EC77136231FCAAD97CA6706563FC79822A');
INSERT INTO "events" VALUES(0,14,'agent:invited',1,'AgentRegistered','{"streamId":"agent:invited","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-29T22:53:32.115Z","actor":"@cli:test","commandId":"4c6a40da1ac1236b5bfd7979","data":{"agentId":"invited","role":"player","salt":"00be18a1bcf40e4fd9d39ccb15a6e2f7"},"prevHash":null}',X'1F7C8810829162AA34EE2A972D9BD8767E72980BB309B762E63A4F412406563B');
INSERT INTO "events" VALUES(0,15,'sessions:invited',1,'SignedOut','{"streamId":"sessions:invited","version":1,"type":"SignedOut","schema":1,"at":"2026-12-29T22:53:32.116Z","actor":"invited","commandId":"b38496aa640721523c307113","data":{"expiresAt":"2026-01-01T00:00:00.000Z"},"prevHash":null}',X'EC55A0901F14BE2F6E0E85010E5BA342E8D689F3D9096E76E16098B4A51E2972');
INSERT INTO "events" VALUES(0,16,'importedgame',1,'MatchCreated','{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:32.117Z","actor":"@cli:test","commandId":"98c9d92ae5bef734f4d03362","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}',X'59026ACE55A42C0557B3BD8B838DFA1D3270304A08DA03B8B46A5842DB08FAEA');
INSERT INTO "events" VALUES(0,17,'importedgame',2,'TurnSkipped','{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2026-12-29T22:53:32.117Z","actor":"@cli:test","commandId":"98c9d92ae5bef734f4d03362","data":{"mark":"W"},"prevHash":"390d4ef895a63dfde0610a40b4adf5ac6a92080dc82adaa45f711f09c3c48fbe"}',X'0A556BE68ACE7AD504C45168FBC156FFB509B66311FCF1A297E2F1A0956F30A7');
INSERT INTO "events" VALUES(0,18,'importedgame',3,'DiscPlaced','{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:32.117Z","actor":"@cli:test","commandId":"98c9d92ae5bef734f4d03362","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"f2c6c64c2742e7690841703efc166504d12ade13c54f583d65082cea126a4031"}',X'58AC91C212352B0CCA42CB07FF0EED405AAE7C797359408740253576514BE8A6');
INSERT INTO "events" VALUES(0,19,'importedgame',4,'MatchEnded','{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:32.117Z","actor":"@cli:test","commandId":"98c9d92ae5bef734f4d03362","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"cd8146613b948de9e7a288dfef9a3eba3fb1d955d8c5fa6bb468319e9b05f3fb"}',X'67DD00B2707D1BE7368558EBEDD8C51CC9BD50F005437253C38BB778F00FBF42');
INSERT INTO "events" VALUES(1,5,'2jbdcvaaiw6jwxor',1,'MatchCreated','{"streamId":"2jbdcvaaiw6jwxor","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:32.118Z","actor":"@cli:test","commandId":"6abf804cbc1d2438f8a544e1","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'CEBA0E4FA510B3A81E8EA95C8AA08C874BE3D4CFC680DB140EC69D5C2A89E125');
INSERT INTO "events" VALUES(1,6,'2jbdcvaaiw6jwxor',2,'MatchEnded','{"streamId":"2jbdcvaaiw6jwxor","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:32.119Z","actor":"@cli:test","commandId":"d48a84c10d18496abe781dd6","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"6e6b6a5c29857f9f11999cebf1415ef8c2431c5dc623b3c5f093a063b2c6fb1a"}',X'B54FEE4C493A20B36595D306E16E946730A53DD8271D7253DBD6DF84B5AF006C');
INSERT INTO "events" VALUES(0,20,'6qwqaiv3td2lsmpd',1,'MatchCreated','{"streamId":"6qwqaiv3td2lsmpd","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:32.120Z","actor":"@cli:test","commandId":"4e89fe99ffe05152cdea40fb","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'72BCE02DB11C57B8314BE5E4F0D7D02115168785F25EFEC2E3DF395C095D8660');
INSERT INTO "events" VALUES(0,21,'6qwqaiv3td2lsmpd',2,'DiscPlaced','{"streamId":"6qwqaiv3td2lsmpd","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:32.120Z","actor":"@cli:test","commandId":"4e89fe99ffe05152cdea40fb","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"5f1ecc3be2cf0835c75e510d106c605399db4444f6b4684a5ca6802f52c0e21c"}',X'1F434DCB651BF5542D7C00B71D64C1E2465A6F6ACEDF2266B9C4FD81F520B867');
INSERT INTO "events" VALUES(1,7,'7kjp7u3z37adgxa5',1,'MatchCreated','{"streamId":"7kjp7u3z37adgxa5","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:32.121Z","actor":"@cli:test","commandId":"ed0f9ad0536db7f214a3427b","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}',X'74905A289D5049914A750E6DA431DE97FD7151E6ED26A589C0545910E580D7B0');
INSERT INTO "events" VALUES(0,22,'6qwqaiv3td2lsmpd',3,'PlayerResigned','{"streamId":"6qwqaiv3td2lsmpd","version":3,"type":"PlayerResigned","schema":1,"at":"2026-12-29T22:53:32.122Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"a455afdc801e6082ddbb99ddedf950aefea12f110266455c0c44d974535f2697"}',X'2CE9E855A4EF524076B75CD65221C151004347920913096E50DCC1FD103CF830');
INSERT INTO "events" VALUES(0,23,'6qwqaiv3td2lsmpd',4,'MatchEnded','{"streamId":"6qwqaiv3td2lsmpd","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:32.122Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"00bbfe4b72bdbf2849bb2a0184c7ac2c7704e38a7e8a91cd7fdba6d0396657c6"}',X'BDC86F3F52DC72C2C3E90FB3EBB9E966258A7C5DD570AF1C3C174512106224C0');
INSERT INTO "events" VALUES(0,24,'6qwqaiv3td2lsmpd',5,'MatchAnnulled','{"streamId":"6qwqaiv3td2lsmpd","version":5,"type":"MatchAnnulled","schema":1,"at":"2026-12-29T22:53:32.123Z","actor":"@cli:test","commandId":"b5787ac5553a6f609d4fdc23","data":{"reason":"A false start"},"prevHash":"582be6dc2eef41254e9193b1bd26d2e6a4fd0db3543ee7d0fec342a07b0faf2b"}',X'FBB3F37AA0C54C70715AADFF3FB7AADD56C1367A97DAC2C6AC561C9E127238F7');
INSERT INTO "events" VALUES(1,8,'7kjp7u3z37adgxa5',2,'MoveRejected','{"streamId":"7kjp7u3z37adgxa5","version":2,"type":"MoveRejected","schema":1,"at":"2026-12-29T22:53:32.126Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"f413ac6097f2d2406f1d71313b41654e582dbcc011875d40ee8a1e57f492bc06"}',X'810B3927FAF6F572166C07B96298F4D59C7D835D567198178D39392282E391BD');
INSERT INTO "events" VALUES(1,9,'7kjp7u3z37adgxa5',3,'MatchEnded','{"streamId":"7kjp7u3z37adgxa5","version":3,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:32.126Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"a09a24a868664f1e69679639c5dce77ee961282b722a61f9ed6e2ed8f5eae05d"}',X'5BC99034A04D96A73A555E4A6950C887FF1A135B8DAC2F42D8B4B253BFD943D6');
INSERT INTO "events" VALUES(0,25,'lostinarestore',1,'MatchLost','{"streamId":"lostinarestore","version":1,"type":"MatchLost","schema":1,"at":"2026-12-29T22:53:32.126Z","actor":"@cli:test","commandId":"249cc0618324c5b45215a169","data":{"result":null},"prevHash":null}',X'0D8FA144D0123B4C998FE1622F4A70AB955D64EBC06E0B6AE8201A9155ECAB71');
INSERT INTO "events" VALUES(1,10,'tournament:nypsjwfohojmxuel',1,'TournamentCreated','{"streamId":"tournament:nypsjwfohojmxuel","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-29T22:53:32.127Z","actor":"@cli:test","commandId":"ab680364aac5f57ead5f8fe2","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null},"prevHash":null}',X'CEEB7C7C02486BADD149891AB749277460BB4FD705FABC4532B9592B1CE7A8CC');
INSERT INTO "events" VALUES(1,11,'tournament:nypsjwfohojmxuel',2,'ProgramsSet','{"streamId":"tournament:nypsjwfohojmxuel","version":2,"type":"ProgramsSet","schema":1,"at":"2026-12-29T22:53:32.128Z","actor":"@cli:test","commandId":"599b6b19951d57e3f6de57dc","data":{"digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"c3d343f11012200bf5b620b6af0202301751787047f8a73338ad4e4c9c02aacc"}',X'43FB6B1ED1BB8C011E2B9B84D2E78F888326B364C9BA24BB8502AC36980AED4B');
INSERT INTO "events" VALUES(1,12,'tournament:nypsjwfohojmxuel',3,'GameStarted','{"streamId":"tournament:nypsjwfohojmxuel","version":3,"type":"GameStarted","schema":1,"at":"2026-12-29T22:53:32.129Z","actor":"@cli:test","commandId":"a42bbb97aec9a3c29618696c","data":{"game":1,"black":"alice","white":"bob","matchId":"obm4aylfwgmvfzyf"},"prevHash":"da0eb8b985a978e69d5dbd7af7493ae7e964909b83cca93dbb8816fa94aa5a6b"}',X'E3F04B29F4EDD13A7FA4AE4FF36DA1DABD16FD78DFB526698C8BFCC5FADCCA6C');
INSERT INTO "events" VALUES(1,13,'obm4aylfwgmvfzyf',1,'MatchCreated','{"streamId":"obm4aylfwgmvfzyf","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:32.129Z","actor":"@cli:test","commandId":"a42bbb97aec9a3c29618696c","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"nypsjwfohojmxuel","game":"1","blackDigest":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"maxIllegalMoves":null},"prevHash":null}',X'B0ED6A9952D73DB3A1DB333497410EE0CC9AC4AD31407E95650E89551D3D72F1');
INSERT INTO "events" VALUES(1,14,'obm4aylfwgmvfzyf',2,'DiscPlaced','{"streamId":"obm4aylfwgmvfzyf","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:32.129Z","actor":"@cli:test","commandId":"a42bbb97aec9a3c29618696c","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"96b3406b119a24b829fe14a80871cf7499453b3e1ba8d4bf44500f54af1e3938"}',X'DE119B013089F33409D33B4D5FF8C8773FF429619EDBC39EEEFB04013FBFDDC7');
INSERT INTO "events" VALUES(1,15,'obm4aylfwgmvfzyf',3,'DiscPlaced','{"streamId":"obm4aylfwgmvfzyf","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:32.129Z","actor":"@cli:test","commandId":"a42bbb97aec9a3c29618696c","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"d369e8f4679b96071161e90812cdd098450a8f05dcb9abd128e4c8bc0fb364da"}',X'FE634D38E76620AA48D306A583FACABBFC246F8EE366BC507D39D1F4DAC0E802');
INSERT INTO "events" VALUES(1,16,'obm4aylfwgmvfzyf',4,'PlayerResigned','{"streamId":"obm4aylfwgmvfzyf","version":4,"type":"PlayerResigned","schema":1,"at":"2026-12-29T22:53:32.130Z","actor":"alice","commandId":"c3","data":{"mark":"B"},"prevHash":"48c9ca96044eda164c68e46b9ea5c7356b63a628544cef542b1945691cc1407d"}',X'6ADB455B94B1B39CCADC0DA6E0155D2EC92769A818B7129F53884E78E85B6490');
INSERT INTO "events" VALUES(1,17,'obm4aylfwgmvfzyf',5,'MatchEnded','{"streamId":"obm4aylfwgmvfzyf","version":5,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:32.130Z","actor":"alice","commandId":"c3","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"6a7c1a8c50c9e82568153222400c6b31b8f4ad2b2109f21a775c98ee2151b9c1"}',X'BE44918F1167222D164BD2921F834FAC2640891B7163DA2BA57B25988757C170');
INSERT INTO "events" VALUES(1,18,'tournament:nypsjwfohojmxuel',4,'GameEnded','{"streamId":"tournament:nypsjwfohojmxuel","version":4,"type":"GameEnded","schema":1,"at":"2026-12-29T22:53:32.131Z","actor":"@cli:test","commandId":"fb95166f05711de0b71afcb4","data":{"game":1,"black":"alice","white":"bob","matchId":"obm4aylfwgmvfzyf","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"],"digests":{"B":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},"prevHash":"cf47fba0c674b6a1fceed16fa7fb0ed1e9819b479f92424af1e3eebe74e25b30"}',X'9F4FB11951B9CD2C48A7BB51D9A65AA91ABBE5A07AC534AABC7BD004AA644831');
INSERT INTO "events" VALUES(1,19,'tournament:nypsjwfohojmxuel',5,'EntrantReset','{"streamId":"tournament:nypsjwfohojmxuel","version":5,"type":"EntrantReset","schema":1,"at":"2026-12-29T22:53:32.132Z","actor":"@cli:test","commandId":"464a9d8e3e0676af8ccbc3f0","data":{"agentId":"alice"},"prevHash":"bd065c1035f8d4d8d559684d117ab6db8e4f9c8bec839e9d6dff2e03a797f65a"}',X'CAA73F10B2C53B8A8A6324DC8DEAED5A759BA5A08006F081D0AE3435D1B34B65');
INSERT INTO "events" VALUES(1,20,'tournament:nypsjwfohojmxuel',6,'TournamentEnded','{"streamId":"tournament:nypsjwfohojmxuel","version":6,"type":"TournamentEnded","schema":1,"at":"2026-12-29T22:53:32.133Z","actor":"@cli:test","commandId":"592fa7b89beb685dd35671ec","data":{"reason":"cancelled","verdict":null},"prevHash":"ed4a0c8cae5a6c989113e12d75507dfb2ea8e69dde999d40155381e4e2867dd0"}',X'D2CD88CF45D76BABAD6F064FBA39B64914698268C1F7571EB8DBB3B63603ED62');
INSERT INTO "events" VALUES(1,21,'tournament:vjsd4vjlckssxthr',1,'TournamentCreated','{"streamId":"tournament:vjsd4vjlckssxthr","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-29T22:53:32.134Z","actor":"@cli:test","commandId":"8182061bce6e1dde79cba692","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}',X'DA4C00CB0FD3910EDC3734226122D831B9A108C01E8B665E01A9045AA5978DFB');
INSERT INTO "events" VALUES(1,22,'tournament:vjsd4vjlckssxthr',2,'EntrantDisqualified','{"streamId":"tournament:vjsd4vjlckssxthr","version":2,"type":"EntrantDisqualified","schema":1,"at":"2026-12-29T22:53:32.135Z","actor":"@cli:test","commandId":"c758feb4b6b9a4c09bc6ccd2","data":{"agentId":"alice","reason":"Not her own work"},"prevHash":"735ff122699191489e7bc74520c2d87e371ec095259addb4b9599016e2484e63"}',X'934D8AD592D8881EF469ABAAA2DC1DD6E421C13F30E4CF5949D4D9C24CCBC399');
INSERT INTO "events" VALUES(1,23,'tournament:vjsd4vjlckssxthr',3,'TournamentEnded','{"streamId":"tournament:vjsd4vjlckssxthr","version":3,"type":"TournamentEnded","schema":1,"at":"2026-12-29T22:53:32.135Z","actor":"@cli:test","commandId":"4c80d4c8032506f0fb8024cf","data":{"reason":"cancelled","verdict":null},"prevHash":"ed7e88517fbf6377be2bc9bcce18e639abc664d442211fa57e13815d84c1e0f2"}',X'AA58B20C359F707C1A3186C44D4316686A0F05761971E4D6F3146D22EDD89BEB');
INSERT INTO "events" VALUES(1,24,'tournament:vjsd4vjlckssxthr',4,'TournamentFinalized','{"streamId":"tournament:vjsd4vjlckssxthr","version":4,"type":"TournamentFinalized","schema":1,"at":"2026-12-29T22:53:32.136Z","actor":"@cli:test","commandId":"3b8966c575f953f7e5273197","data":{"reason":"No appeal came"},"prevHash":"0e5a9d8a42a8e953a55ba378eefb607ffa75fb3f642561db44afe298d305853d"}',X'BC6236A3D59121BFD68F5C366BBBFC955292004D6F033795AC2371495FA02604');
INSERT INTO "events" VALUES(1,25,'tournament:5ynhnm3nfqaprhsf',1,'TournamentCreated','{"streamId":"tournament:5ynhnm3nfqaprhsf","version":1,"type":"TournamentCreated","schema":1,"at":"2026-12-29T22:53:32.137Z","actor":"@cli:test","commandId":"3fa0f1866364566aa81275dd","data":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null},"prevHash":null}',X'4638695753045556DCBBCB7669FCE8EA495C3238114DFD784D4F4A6FCCBAB308');
INSERT INTO "events" VALUES(1,26,'tournament:5ynhnm3nfqaprhsf',2,'GameStarted','{"streamId":"tournament:5ynhnm3nfqaprhsf","version":2,"type":"GameStarted","schema":1,"at":"2026-12-29T22:53:32.138Z","actor":"@cli:test","commandId":"1dec87b889c87844be79a8e5","data":{"game":1,"black":"alice","white":"bob","matchId":"rgexnjupnjcu4yl6"},"prevHash":"4bd129455c8a8c080009c97edcd2350628eddf2927919ff4fb299cefa11ff639"}',X'DA562BE0DC7BB0B07810AB26373839DE61DB5952FDC81D87E031CC6D12FAE988');
INSERT INTO "events" VALUES(0,26,'rgexnjupnjcu4yl6',1,'MatchCreated','{"streamId":"rgexnjupnjcu4yl6","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:32.138Z","actor":"@cli:test","commandId":"1dec87b889c87844be79a8e5","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"5ynhnm3nfqaprhsf","game":"1"}},"maxIllegalMoves":null},"prevHash":null}',X'7B9CE243A1B00BEF60BA936E146A51A3BD125CAE2094A5F1086473A71FFE2F35');
INSERT INTO "events" VALUES(0,27,'rgexnjupnjcu4yl6',2,'DiscPlaced','{"streamId":"rgexnjupnjcu4yl6","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:32.138Z","actor":"@cli:test","commandId":"1dec87b889c87844be79a8e5","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"604afac10d23635a14f2fbcae508b5c2d13784b02d4f167d55cad2886d37365a"}',X'CBED7BD6099A88E8230FB2204984BE8327FEE094AEA804CCBDCCF88964D69EDE');
INSERT INTO "events" VALUES(0,28,'rgexnjupnjcu4yl6',3,'DiscPlaced','{"streamId":"rgexnjupnjcu4yl6","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:32.138Z","actor":"@cli:test","commandId":"1dec87b889c87844be79a8e5","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"b99515cc20338dcd0a84116c4213e1a1be21f0a39abb8d222eabde534e5ebf02"}',X'8728D9C34E7668EDF7B5D5806092AB10A1B20E6AEC59D10452F0935C694A9F93');
INSERT INTO "events" VALUES(1,27,'tournament:5ynhnm3nfqaprhsf',3,'GameStarted','{"streamId":"tournament:5ynhnm3nfqaprhsf","version":3,"type":"GameStarted","schema":1,"at":"2026-12-29T22:53:32.138Z","actor":"@cli:test","commandId":"c63e1b4e98e88715027cd361","data":{"game":2,"black":"bob","white":"alice","matchId":"4ywnp5mjhltj3zhs"},"prevHash":"f3bdc2a4418660ceea093a968865935a16490d050ec91187eb6eb53bb58deebf"}',X'F279AE7958F0A8D17C6B682736E55F98CB34A519E58F1B0F6777EE11222F49C5');
INSERT INTO "events" VALUES(1,28,'4ywnp5mjhltj3zhs',1,'MatchCreated','{"streamId":"4ywnp5mjhltj3zhs","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:32.138Z","actor":"@cli:test","commandId":"c63e1b4e98e88715027cd361","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"alice"}},"start":null,"clock":{"perMoveMs":60000},"origin":{"kind":"tournament","details":{"tournamentId":"5ynhnm3nfqaprhsf","game":"2"}},"maxIllegalMoves":null},"prevHash":null}',X'2922C3F9371FC92B4CC73DF287C6409936DA4D87B76C56DB49C35FAA476FFBC0');
INSERT INTO "events" VALUES(1,29,'4ywnp5mjhltj3zhs',2,'DiscPlaced','{"streamId":"4ywnp5mjhltj3zhs","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:32.138Z","actor":"@cli:test","commandId":"c63e1b4e98e88715027cd361","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"a73fa5651cd93d2d55a3783656202c4c45b3394e3008343fd10bbbd48288b5bb"}',X'84C252D01751C601A59DB1F8C04DB36DFE0D78A0594B581B1C44D45D00A78E45');
INSERT INTO "events" VALUES(1,30,'4ywnp5mjhltj3zhs',3,'DiscPlaced','{"streamId":"4ywnp5mjhltj3zhs","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:32.138Z","actor":"@cli:test","commandId":"c63e1b4e98e88715027cd361","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0,"opening":true},"prevHash":"0fc27f3bdbb8dee8682fb01a77dce7552ac0972f8bc502e910d86891d19bf79f"}',X'6BDE65C2EFE2AB67936625B186E3F44AA8A2B6AA8B115C51A01760962511300B');
INSERT INTO "events" VALUES(0,29,'rgexnjupnjcu4yl6',4,'PlayerResigned','{"streamId":"rgexnjupnjcu4yl6","version":4,"type":"PlayerResigned","schema":1,"at":"2026-12-29T22:53:32.139Z","actor":"alice","commandId":"c4","data":{"mark":"B"},"prevHash":"5735141e2d67a46ce77ab76126bd2abdda723d0be77c16c546acab737e77e16a"}',X'29FBE0AC5C073B9BED6ED9DB6CC9D9BD5A357BAF2FD3BFF55C8CD09775B2BF17');
INSERT INTO "events" VALUES(0,30,'rgexnjupnjcu4yl6',5,'MatchEnded','{"streamId":"rgexnjupnjcu4yl6","version":5,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:32.139Z","actor":"alice","commandId":"c4","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}},"prevHash":"6412ea925a72e4276b9eaaf543d221374c90ef010a0eff83f1da8e84901e229a"}',X'27F5B02651FD4824CBB2010D7A8124EE6A404DDA262387000A2779E1665D73F1');
INSERT INTO "events" VALUES(1,31,'4ywnp5mjhltj3zhs',4,'MatchEnded','{"streamId":"4ywnp5mjhltj3zhs","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:32.140Z","actor":"@cli:test","commandId":"29d1da99d36c346c972bfb3c","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}},"prevHash":"a3de70b33ab5a992a9ba2fd49bc2cb3e1dd421b6f9eedffef8b98b37298299fd"}',X'D5867F7D2EA23CE286748E04D59663634C3971FDC8ACA140C1D663149A8E29BF');
INSERT INTO "events" VALUES(1,32,'tournament:5ynhnm3nfqaprhsf',4,'GameEnded','{"streamId":"tournament:5ynhnm3nfqaprhsf","version":4,"type":"GameEnded","schema":1,"at":"2026-12-29T22:53:32.141Z","actor":"@cli:test","commandId":"a760c9b2e904566e6b7ad980","data":{"game":1,"black":"alice","white":"bob","matchId":"rgexnjupnjcu4yl6","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3},"idle":["B","W"]},"prevHash":"ddd728c3bcf57d88da769f6fca87f0479a5b7885a9e8672f11100a753695661d"}',X'E16B98C8442E9FC4638AD093BBCD4A54858FA730EA32FE615D385F324CD81C1E');
INSERT INTO "events" VALUES(1,33,'tournament:5ynhnm3nfqaprhsf',5,'GameVoided','{"streamId":"tournament:5ynhnm3nfqaprhsf","version":5,"type":"GameVoided","schema":1,"at":"2026-12-29T22:53:32.142Z","actor":"@cli:test","commandId":"ab82da9e1fa97c13a0317a11","data":{"game":2,"matchId":"4ywnp5mjhltj3zhs"},"prevHash":"ea02af02f62e91efce73a19fd44104c5a68a0c53ce3411fa3a6ee80eba0b4a49"}',X'C54124FE0167A2DF5E33D36AEEF89C91FCD02739933E38CB8C1738C5DAE5808E');
INSERT INTO "events" VALUES(1,34,'tournament:5ynhnm3nfqaprhsf',6,'TournamentEnded','{"streamId":"tournament:5ynhnm3nfqaprhsf","version":6,"type":"TournamentEnded","schema":1,"at":"2026-12-29T22:53:32.143Z","actor":"@cli:test","commandId":"c875388778b97169ed39934e","data":{"reason":"cancelled","verdict":null},"prevHash":"37fa1a05c71060cbb2e5ab7b33c101fb1fba85efd025126e3d48b1efee8a75cd"}',X'86930CEAA237A0F83392A1ECE0427BA89A846B2DEA244C7661D72A9EBF0663B9');
INSERT INTO "events" VALUES(1,35,'seek:exhozxf4dsrtfg72',1,'SeekPosted','{"streamId":"seek:exhozxf4dsrtfg72","version":1,"type":"SeekPosted","schema":1,"at":"2026-12-29T22:53:32.147Z","actor":"bob","commandId":"c5","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2026-12-29T23:03:32.147Z"},"prevHash":null}',X'F48FB378CF9A7CA0BA3342D991A809C269BD290EACF26B5EDADFA410097F9557');
INSERT INTO "events" VALUES(1,36,'seek:exhozxf4dsrtfg72',2,'SeekClosed','{"streamId":"seek:exhozxf4dsrtfg72","version":2,"type":"SeekClosed","schema":1,"at":"2026-12-29T22:53:32.147Z","actor":"bob","commandId":"c5","data":{"status":"matched","matchId":"exhozxf4dsrtfg72"},"prevHash":"089aec60edc4a45d6d20fbbc0d42695cb6ccea7a20f94bd3d801ff7eb0d2174e"}',X'4E7C89F9E3397648F57E301031C741263A553AD563A3502CE8BBC9CF82728023');
INSERT INTO "events" VALUES(1,37,'exhozxf4dsrtfg72',1,'MatchCreated','{"streamId":"exhozxf4dsrtfg72","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:32.147Z","actor":"bob","commandId":"c5","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}',X'047553E1DF4D56E1F23602E65C9ECF57647E30868A55833F359DF713CAB66A2A');
INSERT INTO "events" VALUES(1,38,'leuf56dewj4cjxat',1,'MatchCreated','{"streamId":"leuf56dewj4cjxat","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:32.148Z","actor":"@cli:test","commandId":"0c7d6d47212a3d5f3d1e25e7","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'6E4AC0DA6B4FDE21FB61AFA4B8820C5ED8C3847996CD57F7E9D06D5B3C9F9E78');
INSERT INTO "events" VALUES(0,31,'n7em6znatvktfo34',1,'MatchCreated','{"streamId":"n7em6znatvktfo34","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:34.221Z","actor":"@cli:test","commandId":"541bff141cf8176509210c8c","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'A2B68C823EAA888E3D4246A83F2EA88656A8E7F04943CC9322057668AEE55FDC');
INSERT INTO "events" VALUES(1,39,'6o24k4pl67xb7cp3',1,'MatchCreated','{"streamId":"6o24k4pl67xb7cp3","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-29T22:53:34.223Z","actor":"@cli:test","commandId":"dce82fd046fb2268f8fcfc43","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'FC9F82057A08340FE5D03CF119F1D4269EB9DBC3DB6734923EBF138BCB7AF5BA');
INSERT INTO "events" VALUES(0,32,'n7em6znatvktfo34',2,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.229Z","actor":"greedy","commandId":"n7em6znatvktfo34:0","data":{"mark":"B","row":1,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"b5d5ae82953be1eefb6476c22ec1917a799380b1130cda68e84b1bc18105f96d"}',X'D2D363A15B048F5B4BF55C02998AF9AC25A378DDE821D3D51BFA9A017041167B');
INSERT INTO "events" VALUES(0,33,'n7em6znatvktfo34',3,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.234Z","actor":"random","commandId":"n7em6znatvktfo34:1","data":{"mark":"W","row":0,"col":2,"flipped":[[1,2]],"chargedMs":0},"prevHash":"37c1a6450fa2ade2b31247e74333c98123431c0232c6ce58b70860746cd1f9db"}',X'4B0042F742BEC18B8A190A9F36E94A8FB886F6EB45FE085E2A148A9BAE4068B9');
INSERT INTO "events" VALUES(0,34,'n7em6znatvktfo34',4,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":4,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.237Z","actor":"greedy","commandId":"n7em6znatvktfo34:2","data":{"mark":"B","row":3,"col":3,"flipped":[[2,2]],"chargedMs":0},"prevHash":"72827e5461b9e4f87aca65220c48910b357822d59793aeb0f0018c88e4e69766"}',X'7BAC89A5C0D6475BA6FAFB70479BA63C4BC4FCA3C7B3B207148A279951A6F339');
INSERT INTO "events" VALUES(0,35,'n7em6znatvktfo34',5,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":5,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.240Z","actor":"random","commandId":"n7em6znatvktfo34:3","data":{"mark":"W","row":3,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"fbe59e4a8a1484e8057fad7e3c9c477d190fc154752029311a96853bc5900ef1"}',X'D1C8757558DF95ECC83D38EE2D661D368A5BCFE3BB4E0A06BB605F7E8E205015');
INSERT INTO "events" VALUES(0,36,'n7em6znatvktfo34',6,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":6,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.242Z","actor":"greedy","commandId":"n7em6znatvktfo34:4","data":{"mark":"B","row":3,"col":2,"flipped":[[2,1]],"chargedMs":0},"prevHash":"b985c9b36c999ef5c583b31bf82e0573f7d79cdc7c4e3b593f266d657d95ce2a"}',X'5A7472DC599466C79208549CD4339DE0D1C3E7FA9373AE05BEED5A420D7A85C4');
INSERT INTO "events" VALUES(0,37,'n7em6znatvktfo34',7,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":7,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.245Z","actor":"random","commandId":"n7em6znatvktfo34:5","data":{"mark":"W","row":2,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"a7205f220cf777b91f7b2d10205766c6219ce5a85fc97467c0615539fdbafa46"}',X'4E43EF2C7B4184A361D9C1EFBEC1FA19DA32737D2AEC47B4D64DC4AB77C1A621');
INSERT INTO "events" VALUES(0,38,'n7em6znatvktfo34',8,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":8,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.248Z","actor":"greedy","commandId":"n7em6znatvktfo34:6","data":{"mark":"B","row":1,"col":3,"flipped":[[1,1],[1,2]],"chargedMs":0},"prevHash":"ac02e7f3a491d57223b6e4678f97a3d5490ffb989b00d62e32c74f1b5c573c1b"}',X'A0FBD3E0BBE46DF4BE53FE98280ACEF10B01867CDB9E45AB3E69E7D7009F2F13');
INSERT INTO "events" VALUES(0,39,'n7em6znatvktfo34',9,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":9,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.250Z","actor":"random","commandId":"n7em6znatvktfo34:7","data":{"mark":"W","row":2,"col":3,"flipped":[[2,1],[2,2]],"chargedMs":0},"prevHash":"3c4e1c0eca7cc0477127af8eaaa2f5cc811007bc29ccdec3106cfd98573f5629"}',X'A4300A5EB8A4300D673E19E630F0B1A684F786B220F13F42CAF6BD2BF6137DCF');
INSERT INTO "events" VALUES(0,40,'n7em6znatvktfo34',10,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":10,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.252Z","actor":"greedy","commandId":"n7em6znatvktfo34:8","data":{"mark":"B","row":3,"col":1,"flipped":[[2,1],[2,2]],"chargedMs":0},"prevHash":"bdd347aef77436ba3160ed29abeb7226dc692684f494e0d6b01263911e123a8a"}',X'7C6D564B6810DCF716C9EFDC62560D6D0CB5905B03B2F3F47C56DDDA81FDAA6C');
INSERT INTO "events" VALUES(0,41,'n7em6znatvktfo34',11,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":11,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.254Z","actor":"random","commandId":"n7em6znatvktfo34:9","data":{"mark":"W","row":0,"col":0,"flipped":[[1,0]],"chargedMs":0},"prevHash":"30eda73498a93f18bde232fcfc76dfc90ae22b26a04ed38a47908d59f2dc1a21"}',X'A778E2C86976D1AAC863151B79FD0E48BBC8D34ED27D74EC8F48E760F625892A');
INSERT INTO "events" VALUES(0,42,'n7em6znatvktfo34',12,'TurnSkipped','{"streamId":"n7em6znatvktfo34","version":12,"type":"TurnSkipped","schema":1,"at":"2026-12-29T22:53:34.254Z","actor":"random","commandId":"n7em6znatvktfo34:9","data":{"mark":"B"},"prevHash":"f3b5d40211ea749ebf3270469796cba7a99d1a8497e834456d2ceb6f7869fd97"}',X'D5C50B0DCD2A11D04E1C66C0B83DAB30B673BC94E6903DDB802E6CE1B3DE1FD0');
INSERT INTO "events" VALUES(0,43,'n7em6znatvktfo34',13,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":13,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.257Z","actor":"random","commandId":"n7em6znatvktfo34:10","data":{"mark":"W","row":0,"col":1,"flipped":[[1,2]],"chargedMs":0},"prevHash":"c89c1f21c9265bf02e3978eecc3ebd1d48918a66d0f5fe7d7b0e0ccc4e637042"}',X'4442D3D043E5EE5A5352AB415569B279A4EC64837ADEEF5E988D7BBD4C6344D6');
INSERT INTO "events" VALUES(0,44,'n7em6znatvktfo34',14,'DiscPlaced','{"streamId":"n7em6znatvktfo34","version":14,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:34.259Z","actor":"greedy","commandId":"n7em6znatvktfo34:11","data":{"mark":"B","row":0,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"73ba686fae1537e6b7e6f86f0cc83a058d5499117f64bbfe9c497e9aa8558c58"}',X'1366D62F1EFEE13E8E990F5D1B87A7CA60E3239C2971154461D1B178393EE81B');
INSERT INTO "events" VALUES(0,45,'n7em6znatvktfo34',15,'MatchEnded','{"streamId":"n7em6znatvktfo34","version":15,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:34.259Z","actor":"greedy","commandId":"n7em6znatvktfo34:11","data":{"winner":"greedy","winnerMark":"B","reason":"completed","pieceCounts":{"B":9,"W":7}},"prevHash":"c9ff425cc53a49274d9ee45f5883d8f12b28b3b79780d527b837c8c67f05688c"}',X'8896765F1F9113CD489160797EC951528410ED3DD3E95553C3CD8C39747411D2');
INSERT INTO "events" VALUES(1,40,'6o24k4pl67xb7cp3',2,'MatchEnded','{"streamId":"6o24k4pl67xb7cp3","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-29T22:53:35.350Z","actor":"@clock","commandId":"6o24k4pl67xb7cp3:0","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2026-12-29T22:53:34.227Z","deadline":"2026-12-29T22:53:34.228Z","creditedMs":0},"prevHash":"31e5e358b4feb78a3851865ef460232d54dde4d96654142ac1071ff7ad6da781"}',X'1F05F94D1F3094A034149809359CFDF3B8D48EE18D352B257CD3208E69AB504E');
INSERT INTO "events" VALUES(1,41,'leuf56dewj4cjxat',2,'DiscPlaced','{"streamId":"leuf56dewj4cjxat","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-29T22:53:35.864Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":3001},"prevHash":"df41bea1a5fab980ebcde92e178f0fd13a894e6f4354732760824aa3e21ab1ae"}',X'91B3754368DDADCE0E3AD24E7D2F5E33F688B53A185126D717515264F6D843A9');
CREATE TABLE heads (
	partition SMALLINT NOT NULL, 
	position BIGINT NOT NULL, 
	log_hash BLOB NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "heads" VALUES(0,45,X'8896765F1F9113CD489160797EC951528410ED3DD3E95553C3CD8C39747411D2');
INSERT INTO "heads" VALUES(1,41,X'91B3754368DDADCE0E3AD24E7D2F5E33F688B53A185126D717515264F6D843A9');
CREATE TABLE heartbeats (
	service TEXT NOT NULL, 
	partition SMALLINT NOT NULL, 
	beat_at BIGINT NOT NULL, 
	PRIMARY KEY (service, partition)
);
INSERT INTO "heartbeats" VALUES('command',0,1798584814900);
INSERT INTO "heartbeats" VALUES('command',1,1798584814900);
INSERT INTO "heartbeats" VALUES('projector',0,1798584814948);
INSERT INTO "heartbeats" VALUES('projector',1,1798584814948);
INSERT INTO "heartbeats" VALUES('bot',0,1798584815107);
INSERT INTO "heartbeats" VALUES('bot',1,1798584815107);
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
	date TEXT, event TEXT, folded_names TEXT, tournament_id TEXT, both_moved BOOLEAN DEFAULT 1 NOT NULL, 
	PRIMARY KEY (match_id)
);
INSERT INTO "matches" VALUES('importedgame',0,'imported:Zoë','imported:=Ben',4,'import',1798584812117,4,1,3,0,'B','completed',1798584812117,0,'BBB./..../..../....',NULL,NULL,'zoe =ben',NULL,0);
INSERT INTO "matches" VALUES('6qwqaiv3td2lsmpd',0,'alice','bob',8,'operator',1798584812120,5,2,4,1,'W','resignation',1798584812122,1,'......../......../......../...WB.../...BBB../......../......../........',NULL,NULL,NULL,NULL,0);
INSERT INTO "matches" VALUES('rgexnjupnjcu4yl6',0,'alice','bob',4,'tournament',1798584812138,5,3,3,3,'W','resignation',1798584812139,0,'WB../.WB./.BW./....',NULL,NULL,NULL,'5ynhnm3nfqaprhsf',0);
INSERT INTO "matches" VALUES('2jbdcvaaiw6jwxor',1,'alice','bob',8,'operator',1798584812118,2,0,2,2,NULL,'aborted',1798584812119,0,'......../......../......../...WB.../...BW.../......../......../........',NULL,NULL,NULL,NULL,0);
INSERT INTO "matches" VALUES('7kjp7u3z37adgxa5',1,'alice','bob',8,'operator',1798584812121,3,0,2,2,'W','forfeit',1798584812126,0,'......../......../......../...WB.../...BW.../......../......../........',NULL,NULL,NULL,NULL,0);
INSERT INTO "matches" VALUES('obm4aylfwgmvfzyf',1,'alice','bob',4,'tournament',1798584812129,5,3,3,3,'W','resignation',1798584812130,0,'WB../.WB./.BW./....',NULL,NULL,NULL,'nypsjwfohojmxuel',0);
INSERT INTO "matches" VALUES('4ywnp5mjhltj3zhs',1,'bob','alice',4,'tournament',1798584812138,4,2,3,3,NULL,'aborted',1798584812140,0,'WB../.WB./.BW./....',NULL,NULL,NULL,'5ynhnm3nfqaprhsf',0);
INSERT INTO "matches" VALUES('exhozxf4dsrtfg72',1,'bob','random',4,'seek',1798584812147,1,0,2,2,NULL,NULL,NULL,0,'..../.WB./.BW./....',NULL,NULL,NULL,NULL,0);
INSERT INTO "matches" VALUES('leuf56dewj4cjxat',1,'alice','greedy',4,'operator',1798584812148,1,0,2,2,NULL,NULL,NULL,0,'..../.WB./.BW./....',NULL,NULL,NULL,NULL,0);
INSERT INTO "matches" VALUES('n7em6znatvktfo34',0,'greedy','random',4,'operator',1798584814221,15,12,9,7,'B','completed',1798584814259,0,'WWWB/WBBB/WBBW/WBBB',NULL,NULL,NULL,NULL,1);
INSERT INTO "matches" VALUES('6o24k4pl67xb7cp3',1,'alice','bob',8,'operator',1798584814223,2,0,2,2,'W','timeout',1798584815350,0,'......../......../......../...WB.../...BW.../......../......../........',NULL,NULL,NULL,NULL,0);
CREATE TABLE meta (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "meta" VALUES('log_id','3a497db66a0329c798931f96a9c4e9d5');
INSERT INTO "meta" VALUES('partitions','2');
INSERT INTO "meta" VALUES('fingerprint','521859af0fd06d5bea1e1aa03988cb3d3afed2e9c1c45aecd1ff791917fed931');
INSERT INTO "meta" VALUES('epoch','369a2e239632d414');
INSERT INTO "meta" VALUES('checkpoint_public_key','34307808778faba1133cc54cc7f88f30fb35aa5f43b980a68c86b843540834d1');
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
INSERT INTO "notes" VALUES('7kjp7u3z37adgxa5','alice',0,'note:fb3ee1bfd6fef820ff3104e5',0,1798584814213,0,'{"eval":1.5}',NULL,0,18,NULL,NULL,'A corner, if I can');
CREATE TABLE outages (
	ended_at BIGINT NOT NULL, 
	began_at BIGINT NOT NULL, 
	service TEXT NOT NULL, 
	PRIMARY KEY (ended_at, began_at, service)
);
INSERT INTO "outages" VALUES(1798584814106,1798584811623,'bot');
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
INSERT INTO "receipts" VALUES('@setup','register:random',NULL,NULL,NULL,NULL,NULL,1798584811625,'{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:greedy',NULL,NULL,NULL,NULL,NULL,1798584811625,'{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:positional',NULL,NULL,NULL,NULL,NULL,1798584811625,'{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:classic',NULL,NULL,NULL,NULL,NULL,1798584811625,'{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:master',NULL,NULL,NULL,NULL,NULL,1798584811625,'{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}');
INSERT INTO "receipts" VALUES('@cli:operator','9157646f77942bdcb6865b87',NULL,NULL,NULL,NULL,NULL,1798584812077,'{"commandId":"9157646f77942bdcb6865b87","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"recordRestore","restored":{"epoch":"369a2e239632d414","previousEpoch":"1","cuts":[3,2],"feeds":[],"lost":{"events":{},"epochs":[],"matches":[],"changes":[],"unlisted":0}}}}');
INSERT INTO "receipts" VALUES('@cli:test','e1b23a3bbffed2380b7ae90e',NULL,NULL,NULL,NULL,NULL,1798584812104,'{"commandId":"e1b23a3bbffed2380b7ae90e","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:test','1bc0aa0b596313882c3b6063',NULL,NULL,NULL,NULL,NULL,1798584812107,'{"commandId":"1bc0aa0b596313882c3b6063","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:test','3391d5ba9678753c6bf24c69',NULL,NULL,NULL,NULL,NULL,1798584812108,'{"commandId":"3391d5ba9678753c6bf24c69","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}');
INSERT INTO "receipts" VALUES('gone','22b6db61d56700dd718bb984',NULL,NULL,NULL,NULL,NULL,1798584812109,'{"commandId":"22b6db61d56700dd718bb984","agentId":"gone","matchId":null,"turnNumber":null,"action":{"type":"setSigningKey","agentId":"gone","key":"8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"}}');
INSERT INTO "receipts" VALUES('@cli:test','a8c96af7237e5274e97655c6',NULL,NULL,NULL,NULL,NULL,1798584812110,'{"commandId":"a8c96af7237e5274e97655c6","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"resetSigningKey","agentId":"gone","reason":"The key was lost"}}');
INSERT INTO "receipts" VALUES('@cli:test','a24f21c784a9a3b11a1eaa19',NULL,NULL,NULL,NULL,NULL,1798584812112,'{"commandId":"a24f21c784a9a3b11a1eaa19","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"showToken","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','e899a2e96932e3c23e573f9b',NULL,NULL,NULL,NULL,NULL,1798584812112,'{"commandId":"e899a2e96932e3c23e573f9b","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"openInbox","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','b8675ec9b7c4551ef66fcb86',NULL,NULL,NULL,NULL,NULL,1798584812113,'{"commandId":"b8675ec9b7c4551ef66fcb86","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','fdb4f48a2f3b69ae4ab7ffd0',NULL,NULL,NULL,NULL,NULL,1798584812114,'{"commandId":"fdb4f48a2f3b69ae4ab7ffd0","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:test','ea8ad5dd5814feb61dcf6371',NULL,NULL,NULL,NULL,NULL,1798584812115,'{"commandId":"ea8ad5dd5814feb61dcf6371","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"issueInvitation","invitationId":"1111111111111111111111111111111111111111111111111111111111111111","uses":2,"days":7}}');
INSERT INTO "receipts" VALUES('@cli:test','4c6a40da1ac1236b5bfd7979',NULL,NULL,NULL,NULL,NULL,1798584812115,'{"commandId":"4c6a40da1ac1236b5bfd7979","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"useInvitation","invitationId":"1111111111111111111111111111111111111111111111111111111111111111","agentId":"invited"}}');
INSERT INTO "receipts" VALUES('invited','b38496aa640721523c307113',NULL,NULL,NULL,NULL,NULL,1798584812116,'{"commandId":"b38496aa640721523c307113","agentId":"invited","matchId":null,"turnNumber":null,"action":{"type":"signOut","expiresAt":"2026-01-01T00:00:00.000Z"}}');
INSERT INTO "receipts" VALUES('@cli:test','98c9d92ae5bef734f4d03362','importedgame',NULL,NULL,1,'{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}',1798584812117,'{"commandId":"98c9d92ae5bef734f4d03362","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}');
INSERT INTO "receipts" VALUES('@cli:test','6abf804cbc1d2438f8a544e1','2jbdcvaaiw6jwxor',NULL,NULL,0,NULL,1798584812118,'{"commandId":"6abf804cbc1d2438f8a544e1","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}');
INSERT INTO "receipts" VALUES('@cli:test','d48a84c10d18496abe781dd6','2jbdcvaaiw6jwxor',NULL,NULL,0,'{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}',1798584812119,'{"commandId":"d48a84c10d18496abe781dd6","agentId":"@cli:test","matchId":"2jbdcvaaiw6jwxor","turnNumber":null,"action":{"type":"abortMatch"}}');
INSERT INTO "receipts" VALUES('@cli:test','4e89fe99ffe05152cdea40fb','6qwqaiv3td2lsmpd',NULL,NULL,1,NULL,1798584812120,'{"commandId":"4e89fe99ffe05152cdea40fb","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}');
INSERT INTO "receipts" VALUES('@cli:test','ed0f9ad0536db7f214a3427b','7kjp7u3z37adgxa5',NULL,NULL,0,NULL,1798584812120,'{"commandId":"ed0f9ad0536db7f214a3427b","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}');
INSERT INTO "receipts" VALUES('alice','c1','6qwqaiv3td2lsmpd',NULL,NULL,2,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}',1798584812121,'{"commandId": "c1", "agentId": "alice", "matchId": "6qwqaiv3td2lsmpd", "turnNumber": null, "action": {"type": "resign"}}');
INSERT INTO "receipts" VALUES('@cli:test','b5787ac5553a6f609d4fdc23','6qwqaiv3td2lsmpd',NULL,NULL,2,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}',1798584812122,'{"commandId":"b5787ac5553a6f609d4fdc23","agentId":"@cli:test","matchId":"6qwqaiv3td2lsmpd","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}');
INSERT INTO "receipts" VALUES('alice','c2','7kjp7u3z37adgxa5','no_flips','A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.',0,'{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}',1798584812124,'{"commandId": "c2", "agentId": "alice", "matchId": "7kjp7u3z37adgxa5", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}');
INSERT INTO "receipts" VALUES('@cli:test','249cc0618324c5b45215a169','lostinarestore',NULL,NULL,NULL,NULL,1798584812126,'{"commandId":"249cc0618324c5b45215a169","agentId":"@cli:test","matchId":"lostinarestore","turnNumber":null,"action":{"type":"retireMatch","result":null}}');
INSERT INTO "receipts" VALUES('@cli:test','ab680364aac5f57ead5f8fe2',NULL,NULL,NULL,NULL,NULL,1798584812127,'{"commandId":"ab680364aac5f57ead5f8fe2","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":["alice"],"test":null}}}');
INSERT INTO "receipts" VALUES('@cli:test','599b6b19951d57e3f6de57dc',NULL,NULL,NULL,NULL,NULL,1798584812128,'{"commandId":"599b6b19951d57e3f6de57dc","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"setPrograms","tournamentId":"nypsjwfohojmxuel","digests":{"alice":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}}}');
INSERT INTO "receipts" VALUES('@cli:test','a42bbb97aec9a3c29618696c','obm4aylfwgmvfzyf',NULL,NULL,2,NULL,1798584812129,'{"commandId":"a42bbb97aec9a3c29618696c","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"nypsjwfohojmxuel","game":1,"black":"alice","white":"bob"}}');
INSERT INTO "receipts" VALUES('alice','c3','obm4aylfwgmvfzyf',NULL,NULL,3,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}',1798584812130,'{"commandId": "c3", "agentId": "alice", "matchId": "obm4aylfwgmvfzyf", "turnNumber": null, "action": {"type": "resign"}}');
INSERT INTO "receipts" VALUES('@cli:test','fb95166f05711de0b71afcb4',NULL,NULL,NULL,NULL,NULL,1798584812131,'{"commandId":"fb95166f05711de0b71afcb4","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"nypsjwfohojmxuel","game":1,"matchId":"obm4aylfwgmvfzyf"}}');
INSERT INTO "receipts" VALUES('@cli:test','464a9d8e3e0676af8ccbc3f0',NULL,NULL,NULL,NULL,NULL,1798584812132,'{"commandId":"464a9d8e3e0676af8ccbc3f0","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"rerunEntrant","tournamentId":"nypsjwfohojmxuel","agentId":"alice"}}');
INSERT INTO "receipts" VALUES('@cli:test','592fa7b89beb685dd35671ec',NULL,NULL,NULL,NULL,NULL,1798584812133,'{"commandId":"592fa7b89beb685dd35671ec","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"nypsjwfohojmxuel"}}');
INSERT INTO "receipts" VALUES('@cli:test','8182061bce6e1dde79cba692',NULL,NULL,NULL,NULL,NULL,1798584812134,'{"commandId":"8182061bce6e1dde79cba692","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}');
INSERT INTO "receipts" VALUES('@cli:test','c758feb4b6b9a4c09bc6ccd2',NULL,NULL,NULL,NULL,NULL,1798584812134,'{"commandId":"c758feb4b6b9a4c09bc6ccd2","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"disqualifyEntrant","tournamentId":"vjsd4vjlckssxthr","agentId":"alice","reason":"Not her own work"}}');
INSERT INTO "receipts" VALUES('@cli:test','4c80d4c8032506f0fb8024cf',NULL,NULL,NULL,NULL,NULL,1798584812135,'{"commandId":"4c80d4c8032506f0fb8024cf","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"vjsd4vjlckssxthr"}}');
INSERT INTO "receipts" VALUES('@cli:test','3b8966c575f953f7e5273197',NULL,NULL,NULL,NULL,NULL,1798584812136,'{"commandId":"3b8966c575f953f7e5273197","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"finalizeTournament","tournamentId":"vjsd4vjlckssxthr","reason":"No appeal came"}}');
INSERT INTO "receipts" VALUES('@cli:test','3fa0f1866364566aa81275dd',NULL,NULL,NULL,NULL,NULL,1798584812137,'{"commandId":"3fa0f1866364566aa81275dd","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createTournament","terms":{"name":"","format":"roundRobin","entrants":["alice","bob"],"games":2,"size":4,"clock":{"perMoveMs":60000},"openings":["b1a1"],"qualify":false,"concurrency":2,"hosted":[],"test":null}}}');
INSERT INTO "receipts" VALUES('@cli:test','1dec87b889c87844be79a8e5','rgexnjupnjcu4yl6',NULL,NULL,2,NULL,1798584812137,'{"commandId":"1dec87b889c87844be79a8e5","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"5ynhnm3nfqaprhsf","game":1,"black":"alice","white":"bob"}}');
INSERT INTO "receipts" VALUES('@cli:test','c63e1b4e98e88715027cd361','4ywnp5mjhltj3zhs',NULL,NULL,2,NULL,1798584812138,'{"commandId":"c63e1b4e98e88715027cd361","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"startGame","tournamentId":"5ynhnm3nfqaprhsf","game":2,"black":"bob","white":"alice"}}');
INSERT INTO "receipts" VALUES('alice','c4','rgexnjupnjcu4yl6',NULL,NULL,3,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":3,"W":3}}',1798584812139,'{"commandId": "c4", "agentId": "alice", "matchId": "rgexnjupnjcu4yl6", "turnNumber": null, "action": {"type": "resign"}}');
INSERT INTO "receipts" VALUES('@cli:test','29d1da99d36c346c972bfb3c','4ywnp5mjhltj3zhs',NULL,NULL,2,'{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":3,"W":3}}',1798584812140,'{"commandId":"29d1da99d36c346c972bfb3c","agentId":"@cli:test","matchId":"4ywnp5mjhltj3zhs","turnNumber":null,"action":{"type":"abortMatch"}}');
INSERT INTO "receipts" VALUES('@cli:test','a760c9b2e904566e6b7ad980',NULL,NULL,NULL,NULL,NULL,1798584812141,'{"commandId":"a760c9b2e904566e6b7ad980","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"5ynhnm3nfqaprhsf","game":1,"matchId":"rgexnjupnjcu4yl6"}}');
INSERT INTO "receipts" VALUES('@cli:test','ab82da9e1fa97c13a0317a11',NULL,NULL,NULL,NULL,NULL,1798584812142,'{"commandId":"ab82da9e1fa97c13a0317a11","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"recordGame","tournamentId":"5ynhnm3nfqaprhsf","game":2,"matchId":"4ywnp5mjhltj3zhs"}}');
INSERT INTO "receipts" VALUES('@cli:test','c875388778b97169ed39934e',NULL,NULL,NULL,NULL,NULL,1798584812143,'{"commandId":"c875388778b97169ed39934e","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"cancelTournament","tournamentId":"5ynhnm3nfqaprhsf"}}');
INSERT INTO "receipts" VALUES('bob','c5','exhozxf4dsrtfg72',NULL,NULL,0,NULL,1798584812143,'{"commandId": "c5", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}');
INSERT INTO "receipts" VALUES('@cli:test','0c7d6d47212a3d5f3d1e25e7','leuf56dewj4cjxat',NULL,NULL,0,NULL,1798584812148,'{"commandId":"0c7d6d47212a3d5f3d1e25e7","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}');
INSERT INTO "receipts" VALUES('@cli:test','541bff141cf8176509210c8c','n7em6znatvktfo34',NULL,NULL,0,NULL,1798584814221,'{"commandId":"541bff141cf8176509210c8c","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}');
INSERT INTO "receipts" VALUES('@cli:test','dce82fd046fb2268f8fcfc43','6o24k4pl67xb7cp3',NULL,NULL,0,NULL,1798584814222,'{"commandId":"dce82fd046fb2268f8fcfc43","agentId":"@cli:test","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}');
INSERT INTO "receipts" VALUES('greedy','n7em6znatvktfo34:0','n7em6znatvktfo34',NULL,NULL,1,NULL,1798584814227,'{"commandId":"n7em6znatvktfo34:0","agentId":"greedy","matchId":"n7em6znatvktfo34","turnNumber":0,"action":{"type":"move","row":1,"col":0}}');
INSERT INTO "receipts" VALUES('random','n7em6znatvktfo34:1','n7em6znatvktfo34',NULL,NULL,2,NULL,1798584814234,'{"commandId":"n7em6znatvktfo34:1","agentId":"random","matchId":"n7em6znatvktfo34","turnNumber":1,"action":{"type":"move","row":0,"col":2}}');
INSERT INTO "receipts" VALUES('greedy','n7em6znatvktfo34:2','n7em6znatvktfo34',NULL,NULL,3,NULL,1798584814237,'{"commandId":"n7em6znatvktfo34:2","agentId":"greedy","matchId":"n7em6znatvktfo34","turnNumber":2,"action":{"type":"move","row":3,"col":3}}');
INSERT INTO "receipts" VALUES('random','n7em6znatvktfo34:3','n7em6znatvktfo34',NULL,NULL,4,NULL,1798584814239,'{"commandId":"n7em6znatvktfo34:3","agentId":"random","matchId":"n7em6znatvktfo34","turnNumber":3,"action":{"type":"move","row":3,"col":0}}');
INSERT INTO "receipts" VALUES('greedy','n7em6znatvktfo34:4','n7em6znatvktfo34',NULL,NULL,5,NULL,1798584814242,'{"commandId":"n7em6znatvktfo34:4","agentId":"greedy","matchId":"n7em6znatvktfo34","turnNumber":4,"action":{"type":"move","row":3,"col":2}}');
INSERT INTO "receipts" VALUES('random','n7em6znatvktfo34:5','n7em6znatvktfo34',NULL,NULL,6,NULL,1798584814245,'{"commandId":"n7em6znatvktfo34:5","agentId":"random","matchId":"n7em6znatvktfo34","turnNumber":5,"action":{"type":"move","row":2,"col":0}}');
INSERT INTO "receipts" VALUES('greedy','n7em6znatvktfo34:6','n7em6znatvktfo34',NULL,NULL,7,NULL,1798584814247,'{"commandId":"n7em6znatvktfo34:6","agentId":"greedy","matchId":"n7em6znatvktfo34","turnNumber":6,"action":{"type":"move","row":1,"col":3}}');
INSERT INTO "receipts" VALUES('random','n7em6znatvktfo34:7','n7em6znatvktfo34',NULL,NULL,8,NULL,1798584814250,'{"commandId":"n7em6znatvktfo34:7","agentId":"random","matchId":"n7em6znatvktfo34","turnNumber":7,"action":{"type":"move","row":2,"col":3}}');
INSERT INTO "receipts" VALUES('greedy','n7em6znatvktfo34:8','n7em6znatvktfo34',NULL,NULL,9,NULL,1798584814252,'{"commandId":"n7em6znatvktfo34:8","agentId":"greedy","matchId":"n7em6znatvktfo34","turnNumber":8,"action":{"type":"move","row":3,"col":1}}');
INSERT INTO "receipts" VALUES('random','n7em6znatvktfo34:9','n7em6znatvktfo34',NULL,NULL,10,NULL,1798584814254,'{"commandId":"n7em6znatvktfo34:9","agentId":"random","matchId":"n7em6znatvktfo34","turnNumber":9,"action":{"type":"move","row":0,"col":0}}');
INSERT INTO "receipts" VALUES('random','n7em6znatvktfo34:10','n7em6znatvktfo34',NULL,NULL,11,NULL,1798584814257,'{"commandId":"n7em6znatvktfo34:10","agentId":"random","matchId":"n7em6znatvktfo34","turnNumber":10,"action":{"type":"move","row":0,"col":1}}');
INSERT INTO "receipts" VALUES('greedy','n7em6znatvktfo34:11','n7em6znatvktfo34',NULL,NULL,12,'{"winner":"greedy","winnerMark":"B","reason":"completed","pieceCounts":{"B":9,"W":7}}',1798584814259,'{"commandId":"n7em6znatvktfo34:11","agentId":"greedy","matchId":"n7em6znatvktfo34","turnNumber":11,"action":{"type":"move","row":0,"col":3}}');
INSERT INTO "receipts" VALUES('@clock','6o24k4pl67xb7cp3:0','6o24k4pl67xb7cp3',NULL,NULL,0,'{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}',1798584814650,'{"commandId":"6o24k4pl67xb7cp3:0","agentId":"@clock","matchId":"6o24k4pl67xb7cp3","turnNumber":0,"action":{"type":"timeOut"}}');
INSERT INTO "receipts" VALUES('alice','first','leuf56dewj4cjxat',NULL,NULL,1,NULL,1798584815862,'{"commandId": "first", "agentId": "alice", "matchId": "leuf56dewj4cjxat", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}');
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
INSERT INTO "tournaments" VALUES('nypsjwfohojmxuel','','roundRobin',2,'cancelled',1798584812127);
INSERT INTO "tournaments" VALUES('vjsd4vjlckssxthr','','roundRobin',2,'cancelled',1798584812134);
INSERT INTO "tournaments" VALUES('5ynhnm3nfqaprhsf','','roundRobin',2,'cancelled',1798584812137);
CREATE TABLE tree_cursors (
	partition SMALLINT NOT NULL, 
	position BIGINT NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "tree_cursors" VALUES(0,45);
INSERT INTO "tree_cursors" VALUES(1,40);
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
INSERT INTO "tree_leaves" VALUES(0,'agent:random',1,X'350C1CEFD3DBC05E8E7B0931A642106FA8BD41FA3DFD422287C0F54737C78535');
INSERT INTO "tree_leaves" VALUES(1,'agent:classic',1,X'BC800110856A4963FE36C145F732AD2748807BD76BDDAB0CAE71AD4BCF7594BC');
INSERT INTO "tree_leaves" VALUES(2,'agent:master',1,X'4FE2E8640E23C99097F3644FAF5EF2DCB074FBBDC0E63B07F9B64392748A5AE3');
INSERT INTO "tree_leaves" VALUES(3,'log:restores',1,X'F34A0C01A19E62DE78FC6A9D33AF9301D6E6282E179D2B0945E67FF3878D6560');
INSERT INTO "tree_leaves" VALUES(4,'agent:alice',1,X'D97E5778CF8AB2900E462E0B7E8BD165CC86FAB6C722CBDFA9576467A71235EE');
INSERT INTO "tree_leaves" VALUES(5,'agent:bob',1,X'2EB280FED61AA98F464624FACD1900C3E754D93605BD0389531C4DE7D4A71703');
INSERT INTO "tree_leaves" VALUES(6,'agent:gone',1,X'1D90108714AAFE45F7B691D9A20026DC9BA93E61E8E47966F774551997848A49');
INSERT INTO "tree_leaves" VALUES(7,'agent:gone',2,X'E2FEBDDFAA3E9A1EA29BF3139A21857F8527C8CBEDACEDD5E2B09359D408E034');
INSERT INTO "tree_leaves" VALUES(8,'agent:gone',3,X'C8B81B49552131EA043B17906488C83F88CF9E8B8598FB472DAAA8D4107EA3CA');
INSERT INTO "tree_leaves" VALUES(9,'agent:gone',4,X'80651A2EA8E0D88FB3E291462654485AE912292C95A8EE63FFAD735D6AF2A90F');
INSERT INTO "tree_leaves" VALUES(10,'agent:gone',5,X'76BB79D79BDC6A95E68B9245EEA46C13D87DB4423D1A86F1D666BDC3A22C063A');
INSERT INTO "tree_leaves" VALUES(11,'agent:gone',6,X'FA29A3CCFDEA68EA0E764664CDD4DC7EC16CED13B06502B72747AAEE18224176');
INSERT INTO "tree_leaves" VALUES(12,'agent:gone',7,X'789AE59F181AFFB524AB265F2A1248787259C1278E2FD988A3D8EC4A1BE7DAD8');
INSERT INTO "tree_leaves" VALUES(13,'agent:invited',1,X'B37E28AE2EEA8C563818C97C2E5A27348E867ED00D4EFA7E4C97A212ED26F6FF');
INSERT INTO "tree_leaves" VALUES(14,'importedgame',4,X'921089A49316A5F739DB3992C323F8705F5073FE6E9CD0281BEE851A776468D0');
INSERT INTO "tree_leaves" VALUES(15,'6qwqaiv3td2lsmpd',4,X'582BE6DC2EEF41254E9193B1BD26D2E6A4FD0DB3543EE7D0FEC342A07B0FAF2B');
INSERT INTO "tree_leaves" VALUES(16,'6qwqaiv3td2lsmpd',5,X'40AFFF395D53F3A9DD55185DD32676A8091EA84A9CBAC46A11A99C151FD1DB80');
INSERT INTO "tree_leaves" VALUES(17,'lostinarestore',1,X'B64CC85AAB9556CE8324B8223DBF40600983F9422F76B4AE0F7A419F16089DB2');
INSERT INTO "tree_leaves" VALUES(18,'rgexnjupnjcu4yl6',5,X'B15C899902468159C91093A6D9D83E06E2605106C0250FFBF5A6D2D8A4F62AA0');
INSERT INTO "tree_leaves" VALUES(19,'agent:greedy',1,X'B23514311873E16D1EDCEB1A3519280EC6DBC10A13D18794F4A0183CFEA22749');
INSERT INTO "tree_leaves" VALUES(20,'agent:positional',1,X'5463C3E71E7660A571B604510F599D261584C920F57BCD2D8346A9B9D9F3ADB4');
INSERT INTO "tree_leaves" VALUES(21,'2jbdcvaaiw6jwxor',2,X'140A8C8CD4DD7A34001C4574B846C1CC59C1C87F6A3CE570CB74A655A4259DA7');
INSERT INTO "tree_leaves" VALUES(22,'7kjp7u3z37adgxa5',3,X'4B7D87BA2B52268C7DF011D90001F0D0194B6EB931DEC8E1254DC1F7B0EEEC48');
INSERT INTO "tree_leaves" VALUES(23,'obm4aylfwgmvfzyf',5,X'29DB05E99BBAB003F3F335D82442ED0DAC3C508C67C617015CC12ECFC6398896');
INSERT INTO "tree_leaves" VALUES(24,'tournament:nypsjwfohojmxuel',6,X'048F4F9A6D23873D36C277FC882BCD3A323ADBCB66DF6BE3212411BA28C3E278');
INSERT INTO "tree_leaves" VALUES(25,'tournament:vjsd4vjlckssxthr',3,X'0E5A9D8A42A8E953A55BA378EEFB607FFA75FB3F642561DB44AFE298D305853D');
INSERT INTO "tree_leaves" VALUES(26,'tournament:vjsd4vjlckssxthr',4,X'B4B785D57BAA9EAC3EDAE3BA407B35A53EA68A5B8EC904129A69AD3BC99C87F2');
INSERT INTO "tree_leaves" VALUES(27,'4ywnp5mjhltj3zhs',4,X'6263E5078F3AEFD16346179CDAAA9446E180A9E61A80ABC82D2CD8A495BF5513');
INSERT INTO "tree_leaves" VALUES(28,'tournament:5ynhnm3nfqaprhsf',6,X'9445991988DC1B1533DC575E1A26B35B52B697620AD889B2AADFD630D4966E56');
INSERT INTO "tree_leaves" VALUES(29,'n7em6znatvktfo34',15,X'A3811F376F790862F82D8BE6381B4FB3CA428DA68311E5462A98AB2CB1834481');
INSERT INTO "tree_leaves" VALUES(30,'6o24k4pl67xb7cp3',2,X'E43A5E10906B685A6A153A0EBCAC69BE389E03A8965D474D8E7EEB0FED13B48C');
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
INSERT INTO "turns" VALUES('exhozxf4dsrtfg72',1,'bob',0,1798584812861,600000,NULL);
INSERT INTO "turns" VALUES('leuf56dewj4cjxat',1,'alice',0,1798584812861,600000,600000);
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
