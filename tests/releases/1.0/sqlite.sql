BEGIN TRANSACTION;
CREATE TABLE agents (
	agent_id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	revoked BOOLEAN NOT NULL, 
	registered_at BIGINT NOT NULL, 
	PRIMARY KEY (agent_id)
);
INSERT INTO "agents" VALUES('random','house',0,1798185133963);
INSERT INTO "agents" VALUES('classic','house',0,1798185133963);
INSERT INTO "agents" VALUES('master','house',0,1798185133963);
INSERT INTO "agents" VALUES('alice','player',0,1798185134267);
INSERT INTO "agents" VALUES('bob','player',0,1798185134283);
INSERT INTO "agents" VALUES('gone','player',1,1798185134295);
INSERT INTO "agents" VALUES('greedy','house',0,1798185133963);
INSERT INTO "agents" VALUES('positional','house',0,1798185133963);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE cursors (
	partition SMALLINT NOT NULL, 
	projected BIGINT NOT NULL, 
	published BIGINT NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "cursors" VALUES(0,22,22);
INSERT INTO "cursors" VALUES(1,22,22);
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
INSERT INTO "events" VALUES(0,1,'agent:random',1,'AgentRegistered','{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:13.963Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"b33e7ceb682e91fd6446e6f464e5f723"},"prevHash":null}',X'7A6D8EFE7680FB6A8FF9A9997475818A396F369DBCE7D83161255E1C6FECF713');
INSERT INTO "events" VALUES(1,1,'agent:greedy',1,'AgentRegistered','{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:13.963Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"879746a7fe61483a61639db56e8c8f71"},"prevHash":null}',X'500A1043EB9C15C069F33C9A6D88C68A24A34A3CA5C1C88655281E881415641F');
INSERT INTO "events" VALUES(1,2,'agent:positional',1,'AgentRegistered','{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:13.963Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"ec2e58457bc9651df4c6520855846f64"},"prevHash":null}',X'0C41AB5B6BE0675A3DBADD229CB95C0970B487EB35CADCEC305043CE07959463');
INSERT INTO "events" VALUES(0,2,'agent:classic',1,'AgentRegistered','{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:13.963Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"a5b8fafd5f3b36312c40396e14828532"},"prevHash":null}',X'143F32872EB818AD5907332268EC69FE30DAB06781B6FAF941BB7EBE1B0AD731');
INSERT INTO "events" VALUES(0,3,'agent:master',1,'AgentRegistered','{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:13.963Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"f2b0eb21bb136f2557aafd03d684e99a"},"prevHash":null}',X'CDA1F134B191914B9C00E368C6FEE8B472C9E519EAFF836C603B1C2DF9591421');
INSERT INTO "events" VALUES(0,4,'agent:alice',1,'AgentRegistered','{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:14.267Z","actor":"@cli:operator","commandId":"19767f518ce396c377512396","data":{"agentId":"alice","role":"player","salt":"340d8a69665a822a1b1e56de40223922"},"prevHash":null}',X'8BCD8A364DD5FF4D1CE0B213BCCAFC06C95D83173CB40C1EA7719C7F9FC61A1D');
INSERT INTO "events" VALUES(0,5,'agent:bob',1,'AgentRegistered','{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:14.283Z","actor":"@cli:operator","commandId":"e1bcb86a90b6a5ca8098affe","data":{"agentId":"bob","role":"player","salt":"0e2e824c3fd6ca76c4eb69106ce6a3d1"},"prevHash":null}',X'5098C7F76A6C76C5F12DDF9F85896BA66FDDB51D37E8CA9016407556501D65E1');
INSERT INTO "events" VALUES(0,6,'agent:gone',1,'AgentRegistered','{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T07:52:14.295Z","actor":"@cli:operator","commandId":"f662a58297b3d5d2a52414c9","data":{"agentId":"gone","role":"player","salt":"07cef66d3c533ed763c7f62716299e1a"},"prevHash":null}',X'5F3CD162C2B31492EF0937B431F0E4BFF80508410CBA60CD64F60434FB781D38');
INSERT INTO "events" VALUES(0,7,'agent:gone',2,'KeyRotated','{"streamId":"agent:gone","version":2,"type":"KeyRotated","schema":1,"at":"2026-12-25T07:52:14.304Z","actor":"@cli:operator","commandId":"1f9cec6f983ce90f808fcd25","data":{"salt":"56bb3e64ed7ccdd146f8e940163b6648"},"prevHash":"a3d97b423cc35c9650797fed0ecba55c5207f120e1af48fc883b8e9cad7ad81e"}',X'93938C5E818560593EF7BBBD50CF6BEE251DD74AE9EDBCE70CD79ADE029EA182');
INSERT INTO "events" VALUES(0,8,'agent:gone',3,'AgentRevoked','{"streamId":"agent:gone","version":3,"type":"AgentRevoked","schema":1,"at":"2026-12-25T07:52:14.309Z","actor":"@cli:operator","commandId":"32ffbfbdfe01cbae64340ef6","data":{},"prevHash":"7fabc7426ecf37b854f06a40a69cc9fea6a042ac3fc7ebb0128855aff9040424"}',X'7B3899822F0E8188B7D3E8CFA1BE54D41ABE7F54CECD8AB7A0765FD936B1C0C8');
INSERT INTO "events" VALUES(0,9,'importedgame',1,'MatchCreated','{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:14.314Z","actor":"@cli:operator","commandId":"3ee647d8f0a5825cfc17aa64","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}',X'CF6DBD6CBC4DF75EB0FB2645161BEDB7A3C73195D54C2D131B0B43B7CEB65BEF');
INSERT INTO "events" VALUES(0,10,'importedgame',2,'TurnSkipped','{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2026-12-25T07:52:14.314Z","actor":"@cli:operator","commandId":"3ee647d8f0a5825cfc17aa64","data":{"mark":"W"},"prevHash":"ace03484d7402ac77b24f0db7929a228311ba512a4d34a9b944ebc26d2d86380"}',X'3896AAC81883F1361B1745DC8CC03140481F8898C8A95AC2AC9DAE2B699F4EA6');
INSERT INTO "events" VALUES(0,11,'importedgame',3,'DiscPlaced','{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:14.314Z","actor":"@cli:operator","commandId":"3ee647d8f0a5825cfc17aa64","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"d5eed8996d53874a363ec7822caf7ba6ca85a7cff8e6ef03a69d48edee762177"}',X'7E0352615248CE16AF143976A1E13CB6D7F43FD65F4FE8370F7A39033B126DCC');
INSERT INTO "events" VALUES(0,12,'importedgame',4,'MatchEnded','{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:14.314Z","actor":"@cli:operator","commandId":"3ee647d8f0a5825cfc17aa64","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"b1776c380a4798a6bb78b110d2b85f6e86bbd83f825c2b0811918e802be401e8"}',X'45FA0AB82B97D1FF11C00730D55B540C0A583646F6034108854C2DD18852B60E');
INSERT INTO "events" VALUES(0,13,'xytonq5uihri2tll',1,'MatchCreated','{"streamId":"xytonq5uihri2tll","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:14.323Z","actor":"@cli:operator","commandId":"731efb212c9432e087143b62","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'07B64EDD2D9752B8640F18FA830B81B1D978DBFECF9B9369B1E2C2B58DE7CAD3');
INSERT INTO "events" VALUES(0,14,'xytonq5uihri2tll',2,'MatchEnded','{"streamId":"xytonq5uihri2tll","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:14.331Z","actor":"@cli:operator","commandId":"e8af038d18fc818a8e85ed1f","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"ddfa46cfec21d8092a89d10de1e4320dd130e724856295554be3b3a9940cdaa8"}',X'3DFCCC2F4949E676E3BBDFF8C679946829442994D8CF1ABB4D02A9883E9ADBA6');
INSERT INTO "events" VALUES(0,15,'gkp3h36nzwqjyrb3',1,'MatchCreated','{"streamId":"gkp3h36nzwqjyrb3","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:14.343Z","actor":"@cli:operator","commandId":"769049c953a0c2754e8fef49","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'61DF2F5472C3FBB631C78F51061E5F79737EBE318F0417F0BDAAAE186594094A');
INSERT INTO "events" VALUES(0,16,'gkp3h36nzwqjyrb3',2,'DiscPlaced','{"streamId":"gkp3h36nzwqjyrb3","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:14.343Z","actor":"@cli:operator","commandId":"769049c953a0c2754e8fef49","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"ad01f0acf6974c455a509c3e7e81e30140fd881fa3201ca2595805abb51a4db8"}',X'A6CAA6CA0A9F62FD61732AAC7001416D3CFA2898866D4314B466233DE5E25264');
INSERT INTO "events" VALUES(1,3,'5u5jm26daow75gtu',1,'MatchCreated','{"streamId":"5u5jm26daow75gtu","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:14.348Z","actor":"@cli:operator","commandId":"2f76d174cc139544764c9a36","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}',X'64863DF2696E6904B0211822B59D4E065410D4ECAF2222345BF9E746F918B7EC');
INSERT INTO "events" VALUES(0,17,'gkp3h36nzwqjyrb3',3,'PlayerResigned','{"streamId":"gkp3h36nzwqjyrb3","version":3,"type":"PlayerResigned","schema":1,"at":"2026-12-25T07:52:14.359Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"3c40f4267feda1b1b4cb42026d179a12e5b851d9c126e89069e6b72278ecbba5"}',X'5D744FBE6EA5970E47F395EE7569BD6AFD2995FFA5BECAF1683F096ACB57EB34');
INSERT INTO "events" VALUES(0,18,'gkp3h36nzwqjyrb3',4,'MatchEnded','{"streamId":"gkp3h36nzwqjyrb3","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:14.359Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"e6c5fa60519819df7cc07824fab73071c08b705dd454ddd00f5124c7ded68019"}',X'D878A345EE5219471AC4448DEAAC5104B59FDAFFE7ED0FCEE2CC9CA0009BC87C');
INSERT INTO "events" VALUES(0,19,'gkp3h36nzwqjyrb3',5,'MatchAnnulled','{"streamId":"gkp3h36nzwqjyrb3","version":5,"type":"MatchAnnulled","schema":1,"at":"2026-12-25T07:52:14.371Z","actor":"@cli:operator","commandId":"5c6142970c4157175798782b","data":{"reason":"A false start"},"prevHash":"80dd87ee7ee7a5790546cd34f3f1f70d13846ee731688b8616300f639ac1653e"}',X'92D54B841B4A9547F97EB4C33681A3B9C827A568303B90C47BEAD5E953A86D6E');
INSERT INTO "events" VALUES(1,4,'5u5jm26daow75gtu',2,'MoveRejected','{"streamId":"5u5jm26daow75gtu","version":2,"type":"MoveRejected","schema":1,"at":"2026-12-25T07:52:14.395Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"e55ed07736899d67d3cf540f666bed8736cc76a0d4f5ff1c87cb7e0617fbb4eb"}',X'49F326EA5E3F121CE1EE273F134F295DA34D69029E62E701416AE29F6BBCAE91');
INSERT INTO "events" VALUES(1,5,'5u5jm26daow75gtu',3,'MatchEnded','{"streamId":"5u5jm26daow75gtu","version":3,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:14.395Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"6d3bb0a24370a09961ed673288c6cbef1539433e695826de837d7eff2c9621b2"}',X'C71B6B0F4B663714DF6A627462616411ABCEC743C10C4B4CA4ED1C155C4D3E12');
INSERT INTO "events" VALUES(1,6,'seek:ecsdvgophkrikoat',1,'SeekPosted','{"streamId":"seek:ecsdvgophkrikoat","version":1,"type":"SeekPosted","schema":1,"at":"2026-12-25T07:52:14.427Z","actor":"bob","commandId":"c3","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2026-12-25T08:02:14.427Z"},"prevHash":null}',X'2989B8B1150D2443382ACDBD8E09772DD48B528D6BC4D4081EF3F71FBC239EF7');
INSERT INTO "events" VALUES(1,7,'seek:ecsdvgophkrikoat',2,'SeekClosed','{"streamId":"seek:ecsdvgophkrikoat","version":2,"type":"SeekClosed","schema":1,"at":"2026-12-25T07:52:14.427Z","actor":"bob","commandId":"c3","data":{"status":"matched","matchId":"ecsdvgophkrikoat"},"prevHash":"3bd399d4528a75bc814ecfe31dfb122bf23eb8a144afbfeadb5691acb1868dad"}',X'5DDAF4C771D21C213E36A46BBEA23634292696D662BC8278D6C0CCE4EB2221AB');
INSERT INTO "events" VALUES(0,20,'ecsdvgophkrikoat',1,'MatchCreated','{"streamId":"ecsdvgophkrikoat","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:14.427Z","actor":"bob","commandId":"c3","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}',X'4BE66B3959012980C8708CE86E88E25D9803A7C023DE2D46615884AC1F76C402');
INSERT INTO "events" VALUES(1,8,'lakf43rpr35crudp',1,'MatchCreated','{"streamId":"lakf43rpr35crudp","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:14.431Z","actor":"@cli:operator","commandId":"f077fb991c35e5f0140d5e34","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'7D83785E071A5255A4D5B084D6A40C2182FB7C7C44FD183845E9A73035A5A599');
INSERT INTO "events" VALUES(1,9,'7smidkxcmtqgn6y5',1,'MatchCreated','{"streamId":"7smidkxcmtqgn6y5","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:21.006Z","actor":"@cli:operator","commandId":"abcef3b6c62d64931634676e","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'BB65C24B19B9B4851C28CCF1D212305D8D2EF01D34CB68DDFB40738E3D392B95');
INSERT INTO "events" VALUES(0,21,'vo37rmqjucpz6csr',1,'MatchCreated','{"streamId":"vo37rmqjucpz6csr","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T07:52:21.012Z","actor":"@cli:operator","commandId":"00eb3dd4441fbdf36ee0ef91","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'ED2A126786DB86280A911EFF8A3A535D90B03E523DFCB4A38767201CF1C4F660');
INSERT INTO "events" VALUES(1,10,'7smidkxcmtqgn6y5',2,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.055Z","actor":"greedy","commandId":"7smidkxcmtqgn6y5:0","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0},"prevHash":"cb971eb7feb3a7d2dca16ea2e629783f1040a431ed09575054c0d47befbdbb5c"}',X'58ECF5878969A4AD713CBBE99E47FC3029B569F290FFAF37E6370DE28819559E');
INSERT INTO "events" VALUES(1,11,'7smidkxcmtqgn6y5',3,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.084Z","actor":"random","commandId":"7smidkxcmtqgn6y5:1","data":{"mark":"W","row":2,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"a836d101eb4317f5c0f1a40a9b026be406919f44ff1fda1ea4a5b8d3bb50e176"}',X'4562E36CDE922025E2DAB8EA541CBBC8C0957E1879774F9FE4B67E0357511470');
INSERT INTO "events" VALUES(1,12,'7smidkxcmtqgn6y5',4,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":4,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.109Z","actor":"greedy","commandId":"7smidkxcmtqgn6y5:2","data":{"mark":"B","row":3,"col":0,"flipped":[[2,1]],"chargedMs":0},"prevHash":"5e0b1674c351ab2abb3111298350d61ad74935b35f99c9f4204acdeeb524162d"}',X'123D0C544383244B1B03E70A6B4A0568EA0A11F600D1296026FB7DA4221649D4');
INSERT INTO "events" VALUES(1,13,'7smidkxcmtqgn6y5',5,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":5,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.132Z","actor":"random","commandId":"7smidkxcmtqgn6y5:3","data":{"mark":"W","row":0,"col":2,"flipped":[[1,1],[1,2]],"chargedMs":0},"prevHash":"dd61e2b77d490810c1d0762f6f76a53ce0ec92b63788ee44f1a14fd029b7ee22"}',X'435466C2D0BF8B497511D6FEDE688E40C2646B4FEF55CCCDDA47CB3396FE4CCC');
INSERT INTO "events" VALUES(1,14,'7smidkxcmtqgn6y5',6,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":6,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.180Z","actor":"greedy","commandId":"7smidkxcmtqgn6y5:4","data":{"mark":"B","row":0,"col":3,"flipped":[[0,2],[1,2]],"chargedMs":0},"prevHash":"cbe6326d8048a7e0ddaf79d9c5cbbdc4b550e217469bfbc7cdb05830e6c185c1"}',X'8A0B6642AC5A0B3A37CBB294DFE5C60BD25FCB6DC8AB41D279F7DFDAEA4E6A0D');
INSERT INTO "events" VALUES(1,15,'7smidkxcmtqgn6y5',7,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":7,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.215Z","actor":"random","commandId":"7smidkxcmtqgn6y5:5","data":{"mark":"W","row":3,"col":1,"flipped":[[2,1]],"chargedMs":0},"prevHash":"3595d0d9c69d1a61fd0418a34809849093a80a8dcfd53703e1ffb6829c21e015"}',X'23FDEBF48ADF627FB07F4EC5F4905A9A57C4F11B461AB456DC4685E1A2BC6C85');
INSERT INTO "events" VALUES(1,16,'7smidkxcmtqgn6y5',8,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":8,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.240Z","actor":"greedy","commandId":"7smidkxcmtqgn6y5:6","data":{"mark":"B","row":3,"col":2,"flipped":[[2,2],[3,1]],"chargedMs":0},"prevHash":"8e61431fc292e7954de6dc142610951962e1966d4ae2963c201e924f651c7006"}',X'8237C76E808A852C854933748073D74B135DC9E2C8959B43448282FE531E8486');
INSERT INTO "events" VALUES(1,17,'7smidkxcmtqgn6y5',9,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":9,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.265Z","actor":"random","commandId":"7smidkxcmtqgn6y5:7","data":{"mark":"W","row":1,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"7d8ad236f20bfaa5a0bccf5bd60d5999f3c4941e3b9bdf4f591f2040d8331593"}',X'B79924A132B549EA338341D9B8EE0914C2210D17BB6056807A96DDF3809F6340');
INSERT INTO "events" VALUES(1,18,'7smidkxcmtqgn6y5',10,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":10,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.303Z","actor":"greedy","commandId":"7smidkxcmtqgn6y5:8","data":{"mark":"B","row":2,"col":3,"flipped":[[1,2],[1,3]],"chargedMs":0},"prevHash":"8a62c2ee0102d1b41ba2233e645559e0f09de01deb39571039fe32531f40c348"}',X'1649F212F8A83B88524318256D4958C69D36CD52651156EC5109527C1C94C96F');
INSERT INTO "events" VALUES(1,19,'7smidkxcmtqgn6y5',11,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":11,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.314Z","actor":"random","commandId":"7smidkxcmtqgn6y5:9","data":{"mark":"W","row":3,"col":3,"flipped":[[2,2]],"chargedMs":0},"prevHash":"018ef53622cc49fd96c678a87776b2bdf2ef3f910f2d2d4878f4276dbfb1c716"}',X'A27058F0C81B8E27C6E4309134F7B6545ECF1DB5268E5D909C2FBD69B02DAF52');
INSERT INTO "events" VALUES(1,20,'7smidkxcmtqgn6y5',12,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":12,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.319Z","actor":"greedy","commandId":"7smidkxcmtqgn6y5:10","data":{"mark":"B","row":1,"col":0,"flipped":[[1,1],[2,0],[2,1]],"chargedMs":0},"prevHash":"caeb9875cc0166a38dc3d126b9af476128dc4bb103209a90e8a217196cf78eb8"}',X'5FAB87700C861B32F2F2E97CC9767349C32710C620620EC7917A39879098F5D1');
INSERT INTO "events" VALUES(1,21,'7smidkxcmtqgn6y5',13,'DiscPlaced','{"streamId":"7smidkxcmtqgn6y5","version":13,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:21.324Z","actor":"random","commandId":"7smidkxcmtqgn6y5:11","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"6a25b2b2630e74fd46ec53a09bdc576bb54b332365f57023cc8a55eecdb3b40e"}',X'10FDE2426C25D8D599051CBD45AAB99D5ECC681FF3409ECAF9CB0AEEBCD800B8');
INSERT INTO "events" VALUES(1,22,'7smidkxcmtqgn6y5',14,'MatchEnded','{"streamId":"7smidkxcmtqgn6y5","version":14,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:21.324Z","actor":"random","commandId":"7smidkxcmtqgn6y5:11","data":{"winner":"greedy","winnerMark":"B","reason":"completed","pieceCounts":{"B":12,"W":4}},"prevHash":"25c5382755279221d02ca75e154773f0876ab0bd212f7b12fb4c93f14e97817c"}',X'E18EE4B1538B48E170824E98AF233D2AAFCBC7E09CA1F6D748C65028424BB7B5');
INSERT INTO "events" VALUES(0,22,'vo37rmqjucpz6csr',2,'MatchEnded','{"streamId":"vo37rmqjucpz6csr","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T07:52:22.192Z","actor":"@clock","commandId":"vo37rmqjucpz6csr:0:1798185141048","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2026-12-25T07:52:21.047Z","deadline":"2026-12-25T07:52:21.048Z","creditedMs":0},"prevHash":"30a98489caa6c7e6f7a04b622b2b417a06ec6fa8f3c0728ced0c6a1605cfea44"}',X'E068C06DC39B5B09C69440408405FDDD5DD484BC1D3930B7272816A57942849E');
INSERT INTO "events" VALUES(1,23,'lakf43rpr35crudp',2,'DiscPlaced','{"streamId":"lakf43rpr35crudp","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T07:52:22.735Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":4504},"prevHash":"444105ca04f9dc533b15f5a9a5b56a7d6b3fc40e8f779d9b5965e7bab3b38ded"}',X'3E25FF081C8FBC46EC648A9C714D6A7EF5D895CA889A9D391D2E5187EEB56FAA');
CREATE TABLE heads (
	partition SMALLINT NOT NULL, 
	position BIGINT NOT NULL, 
	log_hash BLOB NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "heads" VALUES(0,22,X'E068C06DC39B5B09C69440408405FDDD5DD484BC1D3930B7272816A57942849E');
INSERT INTO "heads" VALUES(1,23,X'3E25FF081C8FBC46EC648A9C714D6A7EF5D895CA889A9D391D2E5187EEB56FAA');
CREATE TABLE heartbeats (
	service TEXT NOT NULL, 
	partition SMALLINT NOT NULL, 
	beat_at BIGINT NOT NULL, 
	PRIMARY KEY (service, partition)
);
INSERT INTO "heartbeats" VALUES('command',0,1798185141741);
INSERT INTO "heartbeats" VALUES('command',1,1798185141741);
INSERT INTO "heartbeats" VALUES('projector',0,1798185141773);
INSERT INTO "heartbeats" VALUES('projector',1,1798185141773);
INSERT INTO "heartbeats" VALUES('bot',0,1798185142001);
INSERT INTO "heartbeats" VALUES('bot',1,1798185142001);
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
	black_view TEXT NOT NULL, 
	white_view TEXT NOT NULL, 
	PRIMARY KEY (match_id)
);
INSERT INTO "matches" VALUES('importedgame',0,'imported:Zoë','imported:=Ben',4,'import',1798185134314,4,1,3,0,'B','completed',1798185134314,0,'BBB./..../..../....','{"gameId":"reversi","you":"imported:Zoë","yourMark":"B","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"imported:=Ben","yourMark":"W","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('xytonq5uihri2tll',0,'alice','bob',8,'operator',1798185134323,2,0,2,2,NULL,'aborted',1798185134331,0,'......../......../......../...WB.../...BW.../......../......../........','{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('gkp3h36nzwqjyrb3',0,'alice','bob',8,'operator',1798185134343,5,2,4,1,'W','resignation',1798185134359,1,'......../......../......../...WB.../...BBB../......../......../........','{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('ecsdvgophkrikoat',0,'bob','random',4,'seek',1798185134427,1,0,2,2,NULL,NULL,NULL,0,'..../.WB./.BW./....','{"gameId":"reversi","you":"bob","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('5u5jm26daow75gtu',1,'alice','bob',8,'operator',1798185134348,3,0,2,2,'W','forfeit',1798185134395,0,'......../......../......../...WB.../...BW.../......../......../........','{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('lakf43rpr35crudp',1,'alice','greedy',4,'operator',1798185134431,1,0,2,2,NULL,NULL,NULL,0,'..../.WB./.BW./....','{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"greedy","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('7smidkxcmtqgn6y5',1,'greedy','random',4,'operator',1798185141006,14,12,12,4,'B','completed',1798185141324,0,'WBBB/BWBB/BBWB/BBBW','{"gameId":"reversi","you":"greedy","yourMark":"B","turnNumber":12,"board":[["W","B","B","B"],["B","W","B","B"],["B","B","W","B"],["B","B","B","W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":12,"W":4},"lastMove":{"player":"random","mark":"W","row":0,"col":0,"flipped":[[1,1]]},"recentMoves":[{"player":"random","mark":"W","row":0,"col":0,"flipped":[[1,1]]}],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":12,"board":[["W","B","B","B"],["B","W","B","B"],["B","B","W","B"],["B","B","B","W"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":12,"W":4},"lastMove":{"player":"random","mark":"W","row":0,"col":0,"flipped":[[1,1]]},"recentMoves":[{"player":"random","mark":"W","row":0,"col":0,"flipped":[[1,1]]}],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('vo37rmqjucpz6csr',0,'alice','bob',8,'operator',1798185141012,2,0,2,2,'W','timeout',1798185142192,0,'......../......../......../...WB.../...BW.../......../......../........','{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}');
CREATE TABLE meta (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "meta" VALUES('log_id','df42b43e79dabc84e166b97cdd40f5d3');
INSERT INTO "meta" VALUES('partitions','2');
INSERT INTO "meta" VALUES('fingerprint','521859af0fd06d5bea1e1aa03988cb3d3afed2e9c1c45aecd1ff791917fed931');
INSERT INTO "meta" VALUES('epoch','1');
INSERT INTO "meta" VALUES('checkpoint_public_key','9defb5a21b3a85dcaad3334758d60e2441eb0d7a7d5d009e727c41e00a728a8a');
CREATE TABLE outages (
	ended_at BIGINT NOT NULL, 
	began_at BIGINT NOT NULL, 
	service TEXT NOT NULL, 
	PRIMARY KEY (ended_at, began_at, service)
);
INSERT INTO "outages" VALUES(1798185136089,1798185133946,'command');
INSERT INTO "outages" VALUES(1798185136225,1798185133946,'projector');
INSERT INTO "outages" VALUES(1798185140994,1798185133946,'bot');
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
INSERT INTO "receipts" VALUES('@setup','register:random',NULL,NULL,NULL,NULL,NULL,1798185133955,'{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:greedy',NULL,NULL,NULL,NULL,NULL,1798185133955,'{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:positional',NULL,NULL,NULL,NULL,NULL,1798185133955,'{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:classic',NULL,NULL,NULL,NULL,NULL,1798185133955,'{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:master',NULL,NULL,NULL,NULL,NULL,1798185133955,'{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}');
INSERT INTO "receipts" VALUES('@cli:operator','19767f518ce396c377512396',NULL,NULL,NULL,NULL,NULL,1798185134265,'{"commandId":"19767f518ce396c377512396","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:operator','e1bcb86a90b6a5ca8098affe',NULL,NULL,NULL,NULL,NULL,1798185134279,'{"commandId":"e1bcb86a90b6a5ca8098affe","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:operator','f662a58297b3d5d2a52414c9',NULL,NULL,NULL,NULL,NULL,1798185134291,'{"commandId":"f662a58297b3d5d2a52414c9","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:operator','1f9cec6f983ce90f808fcd25',NULL,NULL,NULL,NULL,NULL,1798185134303,'{"commandId":"1f9cec6f983ce90f808fcd25","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:operator','32ffbfbdfe01cbae64340ef6',NULL,NULL,NULL,NULL,NULL,1798185134307,'{"commandId":"32ffbfbdfe01cbae64340ef6","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:operator','3ee647d8f0a5825cfc17aa64','importedgame',NULL,NULL,1,'{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}',1798185134314,'{"commandId":"3ee647d8f0a5825cfc17aa64","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}');
INSERT INTO "receipts" VALUES('@cli:operator','731efb212c9432e087143b62','xytonq5uihri2tll',NULL,NULL,0,NULL,1798185134319,'{"commandId":"731efb212c9432e087143b62","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}');
INSERT INTO "receipts" VALUES('@cli:operator','e8af038d18fc818a8e85ed1f','xytonq5uihri2tll',NULL,NULL,0,'{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}',1798185134331,'{"commandId":"e8af038d18fc818a8e85ed1f","agentId":"@cli:operator","matchId":"xytonq5uihri2tll","turnNumber":null,"action":{"type":"abortMatch"}}');
INSERT INTO "receipts" VALUES('@cli:operator','769049c953a0c2754e8fef49','gkp3h36nzwqjyrb3',NULL,NULL,1,NULL,1798185134339,'{"commandId":"769049c953a0c2754e8fef49","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}');
INSERT INTO "receipts" VALUES('@cli:operator','2f76d174cc139544764c9a36','5u5jm26daow75gtu',NULL,NULL,0,NULL,1798185134347,'{"commandId":"2f76d174cc139544764c9a36","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}');
INSERT INTO "receipts" VALUES('alice','c1','gkp3h36nzwqjyrb3',NULL,NULL,2,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}',1798185134354,'{"commandId": "c1", "agentId": "alice", "matchId": "gkp3h36nzwqjyrb3", "turnNumber": null, "action": {"type": "resign"}}');
INSERT INTO "receipts" VALUES('@cli:operator','5c6142970c4157175798782b','gkp3h36nzwqjyrb3',NULL,NULL,2,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}',1798185134361,'{"commandId":"5c6142970c4157175798782b","agentId":"@cli:operator","matchId":"gkp3h36nzwqjyrb3","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}');
INSERT INTO "receipts" VALUES('alice','c2','5u5jm26daow75gtu','no_flips','A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.',0,'{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}',1798185134374,'{"commandId": "c2", "agentId": "alice", "matchId": "5u5jm26daow75gtu", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}');
INSERT INTO "receipts" VALUES('bob','c3','ecsdvgophkrikoat',NULL,NULL,0,NULL,1798185134407,'{"commandId": "c3", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}');
INSERT INTO "receipts" VALUES('@cli:operator','f077fb991c35e5f0140d5e34','lakf43rpr35crudp',NULL,NULL,0,NULL,1798185134429,'{"commandId":"f077fb991c35e5f0140d5e34","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}');
INSERT INTO "receipts" VALUES('@cli:operator','abcef3b6c62d64931634676e','7smidkxcmtqgn6y5',NULL,NULL,0,NULL,1798185141005,'{"commandId":"abcef3b6c62d64931634676e","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}');
INSERT INTO "receipts" VALUES('@cli:operator','00eb3dd4441fbdf36ee0ef91','vo37rmqjucpz6csr',NULL,NULL,0,NULL,1798185141008,'{"commandId":"00eb3dd4441fbdf36ee0ef91","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}');
INSERT INTO "receipts" VALUES('greedy','7smidkxcmtqgn6y5:0','7smidkxcmtqgn6y5',NULL,NULL,1,NULL,1798185141044,'{"commandId":"7smidkxcmtqgn6y5:0","agentId":"greedy","matchId":"7smidkxcmtqgn6y5","turnNumber":0,"action":{"type":"move","row":0,"col":1}}');
INSERT INTO "receipts" VALUES('random','7smidkxcmtqgn6y5:1','7smidkxcmtqgn6y5',NULL,NULL,2,NULL,1798185141083,'{"commandId":"7smidkxcmtqgn6y5:1","agentId":"random","matchId":"7smidkxcmtqgn6y5","turnNumber":1,"action":{"type":"move","row":2,"col":0}}');
INSERT INTO "receipts" VALUES('greedy','7smidkxcmtqgn6y5:2','7smidkxcmtqgn6y5',NULL,NULL,3,NULL,1798185141108,'{"commandId":"7smidkxcmtqgn6y5:2","agentId":"greedy","matchId":"7smidkxcmtqgn6y5","turnNumber":2,"action":{"type":"move","row":3,"col":0}}');
INSERT INTO "receipts" VALUES('random','7smidkxcmtqgn6y5:3','7smidkxcmtqgn6y5',NULL,NULL,4,NULL,1798185141128,'{"commandId":"7smidkxcmtqgn6y5:3","agentId":"random","matchId":"7smidkxcmtqgn6y5","turnNumber":3,"action":{"type":"move","row":0,"col":2}}');
INSERT INTO "receipts" VALUES('greedy','7smidkxcmtqgn6y5:4','7smidkxcmtqgn6y5',NULL,NULL,5,NULL,1798185141152,'{"commandId":"7smidkxcmtqgn6y5:4","agentId":"greedy","matchId":"7smidkxcmtqgn6y5","turnNumber":4,"action":{"type":"move","row":0,"col":3}}');
INSERT INTO "receipts" VALUES('random','7smidkxcmtqgn6y5:5','7smidkxcmtqgn6y5',NULL,NULL,6,NULL,1798185141207,'{"commandId":"7smidkxcmtqgn6y5:5","agentId":"random","matchId":"7smidkxcmtqgn6y5","turnNumber":5,"action":{"type":"move","row":3,"col":1}}');
INSERT INTO "receipts" VALUES('greedy','7smidkxcmtqgn6y5:6','7smidkxcmtqgn6y5',NULL,NULL,7,NULL,1798185141233,'{"commandId":"7smidkxcmtqgn6y5:6","agentId":"greedy","matchId":"7smidkxcmtqgn6y5","turnNumber":6,"action":{"type":"move","row":3,"col":2}}');
INSERT INTO "receipts" VALUES('random','7smidkxcmtqgn6y5:7','7smidkxcmtqgn6y5',NULL,NULL,8,NULL,1798185141263,'{"commandId":"7smidkxcmtqgn6y5:7","agentId":"random","matchId":"7smidkxcmtqgn6y5","turnNumber":7,"action":{"type":"move","row":1,"col":3}}');
INSERT INTO "receipts" VALUES('greedy','7smidkxcmtqgn6y5:8','7smidkxcmtqgn6y5',NULL,NULL,9,NULL,1798185141300,'{"commandId":"7smidkxcmtqgn6y5:8","agentId":"greedy","matchId":"7smidkxcmtqgn6y5","turnNumber":8,"action":{"type":"move","row":2,"col":3}}');
INSERT INTO "receipts" VALUES('random','7smidkxcmtqgn6y5:9','7smidkxcmtqgn6y5',NULL,NULL,10,NULL,1798185141313,'{"commandId":"7smidkxcmtqgn6y5:9","agentId":"random","matchId":"7smidkxcmtqgn6y5","turnNumber":9,"action":{"type":"move","row":3,"col":3}}');
INSERT INTO "receipts" VALUES('greedy','7smidkxcmtqgn6y5:10','7smidkxcmtqgn6y5',NULL,NULL,11,NULL,1798185141319,'{"commandId":"7smidkxcmtqgn6y5:10","agentId":"greedy","matchId":"7smidkxcmtqgn6y5","turnNumber":10,"action":{"type":"move","row":1,"col":0}}');
INSERT INTO "receipts" VALUES('random','7smidkxcmtqgn6y5:11','7smidkxcmtqgn6y5',NULL,NULL,12,'{"winner":"greedy","winnerMark":"B","reason":"completed","pieceCounts":{"B":12,"W":4}}',1798185141324,'{"commandId":"7smidkxcmtqgn6y5:11","agentId":"random","matchId":"7smidkxcmtqgn6y5","turnNumber":11,"action":{"type":"move","row":0,"col":0}}');
INSERT INTO "receipts" VALUES('@clock','vo37rmqjucpz6csr:0:1798185141048','vo37rmqjucpz6csr',NULL,NULL,0,'{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}',1798185141491,'{"commandId":"vo37rmqjucpz6csr:0:1798185141048","agentId":"@clock","matchId":"vo37rmqjucpz6csr","turnNumber":0,"action":{"type":"timeOut"}}');
INSERT INTO "receipts" VALUES('alice','first','lakf43rpr35crudp',NULL,NULL,1,NULL,1798185142729,'{"commandId": "first", "agentId": "alice", "matchId": "lakf43rpr35crudp", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}');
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
INSERT INTO "seeks" VALUES('ecsdvgophkrikoat','bob','matched');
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
INSERT INTO "turns" VALUES('ecsdvgophkrikoat',0,'bob',0,1798185136155,600000,NULL);
INSERT INTO "turns" VALUES('lakf43rpr35crudp',1,'alice',0,1798185136155,600000,600000);
CREATE UNIQUE INDEX events_by_stream ON events (stream_id, version);
CREATE INDEX receipts_by_match ON receipts (match_id);
CREATE INDEX receipts_by_time ON receipts (entered_at);
CREATE INDEX seeks_by_status ON seeks (status, agent_id);
CREATE INDEX matches_by_time ON matches (created_at, match_id);
CREATE INDEX matches_by_black ON matches (black, created_at, match_id);
CREATE INDEX matches_by_white ON matches (white, created_at, match_id);
CREATE INDEX matches_by_reason ON matches (reason, created_at, match_id);
CREATE TRIGGER events_no_update BEFORE update ON events BEGIN SELECT RAISE(ABORT, 'events is append-only'); END;
CREATE TRIGGER events_no_delete BEFORE delete ON events BEGIN SELECT RAISE(ABORT, 'events is append-only'); END;
CREATE TRIGGER receipts_no_update BEFORE update ON receipts BEGIN SELECT RAISE(ABORT, 'receipts is append-only'); END;
CREATE TRIGGER receipts_no_delete BEFORE delete ON receipts BEGIN SELECT RAISE(ABORT, 'receipts is append-only'); END;
COMMIT;
