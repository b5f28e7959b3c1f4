BEGIN TRANSACTION;
CREATE TABLE agents (
	agent_id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	revoked BOOLEAN NOT NULL, 
	registered_at BIGINT NOT NULL, 
	PRIMARY KEY (agent_id)
);
INSERT INTO "agents" VALUES('random','house',0,1798181648756);
INSERT INTO "agents" VALUES('classic','house',0,1798181648756);
INSERT INTO "agents" VALUES('master','house',0,1798181648756);
INSERT INTO "agents" VALUES('alice','player',0,1798181649876);
INSERT INTO "agents" VALUES('bob','player',0,1798181649889);
INSERT INTO "agents" VALUES('gone','player',1,1798181649899);
INSERT INTO "agents" VALUES('greedy','house',0,1798181648756);
INSERT INTO "agents" VALUES('positional','house',0,1798181648756);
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
INSERT INTO "cursors" VALUES(0,38,38);
INSERT INTO "cursors" VALUES(1,6,6);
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
INSERT INTO "events" VALUES(0,1,'agent:random',1,'AgentRegistered','{"streamId":"agent:random","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:08.756Z","actor":"@setup","commandId":"register:random","data":{"agentId":"random","role":"house","salt":"3f4a7644fb6f2d67e8c5d050612cd2fc"},"prevHash":null}',X'75E31E8A5E87FA3BB7A038D180D9C018DD6FB8253CA8AA41F82D49C9FB596BD2');
INSERT INTO "events" VALUES(1,1,'agent:greedy',1,'AgentRegistered','{"streamId":"agent:greedy","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:08.756Z","actor":"@setup","commandId":"register:greedy","data":{"agentId":"greedy","role":"house","salt":"b1d18178f5679e712b0ab8f8e56080ed"},"prevHash":null}',X'D85B430159C6007DB6CE5AD11E2639BACD10F6553EA2368B9D4C77387032FD14');
INSERT INTO "events" VALUES(1,2,'agent:positional',1,'AgentRegistered','{"streamId":"agent:positional","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:08.756Z","actor":"@setup","commandId":"register:positional","data":{"agentId":"positional","role":"house","salt":"9f50bfdd026a25149799746abb307650"},"prevHash":null}',X'31969197BF50CB90309191C134CF81E885AC6B56760E79CF096A648ADA5CDD5D');
INSERT INTO "events" VALUES(0,2,'agent:classic',1,'AgentRegistered','{"streamId":"agent:classic","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:08.756Z","actor":"@setup","commandId":"register:classic","data":{"agentId":"classic","role":"house","salt":"0926f46398d4ef0b8a6e164c2fb3a400"},"prevHash":null}',X'3CC1CF8B8FF27BA14036C788F6C478B7C6653D8A8F1CF9FF30DEFF12ED6D6776');
INSERT INTO "events" VALUES(0,3,'agent:master',1,'AgentRegistered','{"streamId":"agent:master","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:08.756Z","actor":"@setup","commandId":"register:master","data":{"agentId":"master","role":"house","salt":"fa3721cd2583468c48de7881e14c0ec7"},"prevHash":null}',X'043BA3CAA27937C1227E3B79A1CB15AD466DF6161941D9438E5C9FA4279ED7A2');
INSERT INTO "events" VALUES(0,4,'agent:alice',1,'AgentRegistered','{"streamId":"agent:alice","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:09.876Z","actor":"@cli:operator","commandId":"f70b9a27749ad40e0d61b590","data":{"agentId":"alice","role":"player","salt":"4887df85c761003e68b68556fcab08a9"},"prevHash":null}',X'8FD917D4F5FD69BE89BF7A86691F17BEEED51FB44ADFC0669304CFC43602F37A');
INSERT INTO "events" VALUES(0,5,'agent:bob',1,'AgentRegistered','{"streamId":"agent:bob","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:09.889Z","actor":"@cli:operator","commandId":"a642d1d4682391f4bbeb8f61","data":{"agentId":"bob","role":"player","salt":"431c558483ff416fc4b0810f8f5d9709"},"prevHash":null}',X'7F1D4F37E5C96CA0246197A795BEBC355F6AA03B8F02303B18A4F4ADF6E314A2');
INSERT INTO "events" VALUES(0,6,'agent:gone',1,'AgentRegistered','{"streamId":"agent:gone","version":1,"type":"AgentRegistered","schema":1,"at":"2026-12-25T06:54:09.899Z","actor":"@cli:operator","commandId":"3328f87d69b991d24aa072be","data":{"agentId":"gone","role":"player","salt":"ceae0160cb13fc6b9251c9a9a44963b6"},"prevHash":null}',X'D5E89BFB797249902FF84CFAC335F7F5A8E95ECFEEEB2F19D6BB6910968755EA');
INSERT INTO "events" VALUES(0,7,'agent:gone',2,'KeyRotated','{"streamId":"agent:gone","version":2,"type":"KeyRotated","schema":1,"at":"2026-12-25T06:54:09.919Z","actor":"@cli:operator","commandId":"a7d7189b81c91522fd45d53e","data":{"salt":"ffea2493ad04e400c8e6ea89b20f51ba"},"prevHash":"333885b66dce35e26849fe79e14ece49b7a7f50a2bb6d2350a8645e93f70e7cb"}',X'D14BC91938ACF80D7A5B7C6122D1033D7D1D3677B37FE0789CD68859C6C4BD8C');
INSERT INTO "events" VALUES(0,8,'agent:gone',3,'AgentRevoked','{"streamId":"agent:gone","version":3,"type":"AgentRevoked","schema":1,"at":"2026-12-25T06:54:09.927Z","actor":"@cli:operator","commandId":"d48fac94d5414e854c6d2577","data":{},"prevHash":"668aee4437d9b3822eaab42874a6315b5dea1e47a0e2b5bd45d170a241627e9d"}',X'FC2574A2C911ACD558FD48E12D0FA6B5FAD9D095E14CD2944B6166099E201359');
INSERT INTO "events" VALUES(0,9,'importedgame',1,'MatchCreated','{"streamId":"importedgame","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:09.934Z","actor":"@cli:operator","commandId":"87382883393d31d901665b24","data":{"size":4,"seats":{"B":{"name":"Zoë"},"W":{"name":"=Ben"}},"start":{"board":["BW..","....","....","...."],"toMove":"W"},"clock":null,"origin":{"kind":"import"},"maxIllegalMoves":null},"prevHash":null}',X'21F4E105C7D7CA64C7F025BC3843C0F336A25D3E47668A406AFBD674D3BC3F3E');
INSERT INTO "events" VALUES(0,10,'importedgame',2,'TurnSkipped','{"streamId":"importedgame","version":2,"type":"TurnSkipped","schema":1,"at":"2026-12-25T06:54:09.934Z","actor":"@cli:operator","commandId":"87382883393d31d901665b24","data":{"mark":"W"},"prevHash":"fe0c11754f5c9c129d16a1e826710e8c5458aeb4b0d95d9f9b2a1dde9f02924c"}',X'CDEE16622ED4D667DEEF067F38416E6ED5369BCA50D2BF4F9BC09D89EF2C1571');
INSERT INTO "events" VALUES(0,11,'importedgame',3,'DiscPlaced','{"streamId":"importedgame","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:09.934Z","actor":"@cli:operator","commandId":"87382883393d31d901665b24","data":{"mark":"B","row":0,"col":2,"flipped":[[0,1]],"chargedMs":0},"prevHash":"88214fc811b7a551ee855af194e98672ea52de751f7af421b6915d54b5ec32eb"}',X'9B088756C7C1F3FDDD64E8CA894BE79F075970E4EC5186B76A4773896792BC31');
INSERT INTO "events" VALUES(0,12,'importedgame',4,'MatchEnded','{"streamId":"importedgame","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:09.934Z","actor":"@cli:operator","commandId":"87382883393d31d901665b24","data":{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}},"prevHash":"1c93754d3b7c3db65a79e6516e02a3ff95fda064ff715a5eaac0d82d577bbe88"}',X'EE00AFE0C568EF029651C9CDE9604C8E5B66CF9AF8BB36442109BEB2F909D8A2');
INSERT INTO "events" VALUES(1,3,'knqkkbvcv7qhkjym',1,'MatchCreated','{"streamId":"knqkkbvcv7qhkjym","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:09.951Z","actor":"@cli:operator","commandId":"a562c7b66f19e43f99357bda","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'1AAB53B6A51BE09AB87AC883E1323EA089F858B7EA4B715395524822200F0629');
INSERT INTO "events" VALUES(1,4,'knqkkbvcv7qhkjym',2,'MatchEnded','{"streamId":"knqkkbvcv7qhkjym","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:09.963Z","actor":"@cli:operator","commandId":"e413d6ffc3fcf1c33dbbead8","data":{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}},"prevHash":"5af2dc0fb3c4bba355007be69b131256b762459d6ac016be07230d900871b765"}',X'B2C14A61C26F807DAB82D6B670BF2A9F897AB9F319C5240791C4638FD401441D');
INSERT INTO "events" VALUES(0,13,'trdza22ech43bwd7',1,'MatchCreated','{"streamId":"trdza22ech43bwd7","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:09.976Z","actor":"@cli:operator","commandId":"588158b6dba2a8ffb7cc1f55","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'9CD41300CE06063E878E44AA4B0C2B5FDA9172DDDF6125FD8B785539C38BB06A');
INSERT INTO "events" VALUES(0,14,'trdza22ech43bwd7',2,'DiscPlaced','{"streamId":"trdza22ech43bwd7","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:09.976Z","actor":"@cli:operator","commandId":"588158b6dba2a8ffb7cc1f55","data":{"mark":"B","row":4,"col":5,"flipped":[[4,4]],"chargedMs":0,"opening":true},"prevHash":"a3204cb86a46b0ad5466c333acd426ffc0a4ddabd507a8e8a7f27e65d44f0fac"}',X'D4DBB77DAB31F26E90C7932A199BB96FCD1A4248EAC7C358BFDA25D47BD868CD');
INSERT INTO "events" VALUES(0,15,'lwuj3fg3vuu2zpge',1,'MatchCreated','{"streamId":"lwuj3fg3vuu2zpge","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:09.996Z","actor":"@cli:operator","commandId":"ddefa0bee19bb28a7fae85dc","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":1},"prevHash":null}',X'73DD06FB9A006B742D5D67DAB3824B690AC2F3FAC9EE1B76BE8B46172D04D8DD');
INSERT INTO "events" VALUES(0,16,'trdza22ech43bwd7',3,'PlayerResigned','{"streamId":"trdza22ech43bwd7","version":3,"type":"PlayerResigned","schema":1,"at":"2026-12-25T06:54:10.008Z","actor":"alice","commandId":"c1","data":{"mark":"B"},"prevHash":"0761c0e98779395a89e872bbfd3af34c16310deb8406fe927d76806222d6f03d"}',X'9E89E04B853ABC55DFDB06CFA580B30C76E12B544F2F263C774E13D7BCCDB056');
INSERT INTO "events" VALUES(0,17,'trdza22ech43bwd7',4,'MatchEnded','{"streamId":"trdza22ech43bwd7","version":4,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:10.008Z","actor":"alice","commandId":"c1","data":{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}},"prevHash":"cc4b938c655033c17f87b848f2c31fda4c7d32b4e9e3dbb075c0dbf16925579d"}',X'E77DE9532EAC0595CA50E4B582FA31CB5C0F38176ADF0DDC061F520104ED9C56');
INSERT INTO "events" VALUES(0,18,'trdza22ech43bwd7',5,'MatchAnnulled','{"streamId":"trdza22ech43bwd7","version":5,"type":"MatchAnnulled","schema":1,"at":"2026-12-25T06:54:10.032Z","actor":"@cli:operator","commandId":"bb0db8c79ff1c20fce2341c2","data":{"reason":"A false start"},"prevHash":"3e5d14b8266892916357755894230d9236188a64234122223ecd4699e051de8b"}',X'E7E48582342C1A398140D70356B426CE43E7D4F41A5EBB9B3CD1B8673D4BDCDE');
INSERT INTO "events" VALUES(0,19,'lwuj3fg3vuu2zpge',2,'MoveRejected','{"streamId":"lwuj3fg3vuu2zpge","version":2,"type":"MoveRejected","schema":1,"at":"2026-12-25T06:54:10.050Z","actor":"alice","commandId":"c2","data":{"mark":"B","code":"no_flips"},"prevHash":"6281d84f0564294c19b17744cbeb9991188b181e122ad90a59392fd6b50bb5cf"}',X'ED15122DAB1150900820A0CDC78799455A88C62DDC9C01F142F11BFEE1BE0890');
INSERT INTO "events" VALUES(0,20,'lwuj3fg3vuu2zpge',3,'MatchEnded','{"streamId":"lwuj3fg3vuu2zpge","version":3,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:10.050Z","actor":"alice","commandId":"c2","data":{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}},"prevHash":"5607380fcedab05d644140d0f0ad3a61b17b5efc5a25745ef1641ea20b0275ad"}',X'70FB061AC834C677116FF14A756B8261D15032A8B8CCADB0E7A89A5361A92305');
INSERT INTO "events" VALUES(1,5,'seek:ecsdvgophkrikoat',1,'SeekPosted','{"streamId":"seek:ecsdvgophkrikoat","version":1,"type":"SeekPosted","schema":1,"at":"2026-12-25T06:54:10.099Z","actor":"bob","commandId":"c3","data":{"agentId":"bob","opponent":"random","size":4,"clock":{"perMoveMs":600000},"mark":null,"expiresAt":"2026-12-25T07:04:10.099Z"},"prevHash":null}',X'88CC9DE8F320CBB1FA9556C149B5FD31C9128F34AD0F96BD7F6582BD156735F3');
INSERT INTO "events" VALUES(1,6,'seek:ecsdvgophkrikoat',2,'SeekClosed','{"streamId":"seek:ecsdvgophkrikoat","version":2,"type":"SeekClosed","schema":1,"at":"2026-12-25T06:54:10.099Z","actor":"bob","commandId":"c3","data":{"status":"matched","matchId":"ecsdvgophkrikoat"},"prevHash":"bb82881b2ad227d3dbdbab3c2aa6f3b785ccb0b2820ee2025b0613b4ed3d58f3"}',X'F98D0DE8DD8A5B2D45C003E4925252B60A291DF2437B6264FACC239F1520F19F');
INSERT INTO "events" VALUES(0,21,'ecsdvgophkrikoat',1,'MatchCreated','{"streamId":"ecsdvgophkrikoat","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:10.099Z","actor":"bob","commandId":"c3","data":{"size":4,"seats":{"B":{"agentId":"bob"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"seek"},"maxIllegalMoves":null},"prevHash":null}',X'4029B809926B72863C4B6DDEA1C816B843F9631CCABCDF7C0181892C9417F112');
INSERT INTO "events" VALUES(0,22,'j5dagzicxdxfy3jg',1,'MatchCreated','{"streamId":"j5dagzicxdxfy3jg","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:10.111Z","actor":"@cli:operator","commandId":"a50a214282799df42e52e27d","data":{"size":4,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"greedy"}},"start":null,"clock":{"initialMs":600000,"incrementMs":1000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'0842DC86BFA88BE96D1C7F5BFC3DE9739A13A868B71A3A29B8054FFBFDFD3715');
INSERT INTO "events" VALUES(0,23,'kkd234cfv44kyodu',1,'MatchCreated','{"streamId":"kkd234cfv44kyodu","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:14.832Z","actor":"@cli:operator","commandId":"5a9fce276442eeae28e330bb","data":{"size":4,"seats":{"B":{"agentId":"greedy"},"W":{"agentId":"random"}},"start":null,"clock":{"perMoveMs":600000},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'A919357C70E33D20223FB89E9090BF551052472D27CAFD7EB501E174365378B3');
INSERT INTO "events" VALUES(0,24,'2gxsrt2g4a7hrajq',1,'MatchCreated','{"streamId":"2gxsrt2g4a7hrajq","version":1,"type":"MatchCreated","schema":1,"at":"2026-12-25T06:54:14.843Z","actor":"@cli:operator","commandId":"f5305ac9330d747ca16b69b5","data":{"size":8,"seats":{"B":{"agentId":"alice"},"W":{"agentId":"bob"}},"start":null,"clock":{"perMoveMs":1},"origin":{"kind":"operator"},"maxIllegalMoves":null},"prevHash":null}',X'C16BD0A7E0AEA635C38EEFDE0A67A3870D3EA053783FE77542A33D3080F318BE');
INSERT INTO "events" VALUES(0,25,'kkd234cfv44kyodu',2,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:14.886Z","actor":"greedy","commandId":"kkd234cfv44kyodu:0","data":{"mark":"B","row":1,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"bdad2fd28b52229e4b52b3fe428e8ec6edb6c9cd04586ced35d4dc76e2ac39c8"}',X'F2384AB2D98FCF957D966B98D4BB114385A6B8A76107458373F96B58AF649200');
INSERT INTO "events" VALUES(0,26,'kkd234cfv44kyodu',3,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":3,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:14.927Z","actor":"random","commandId":"kkd234cfv44kyodu:1","data":{"mark":"W","row":0,"col":0,"flipped":[[1,1]],"chargedMs":0},"prevHash":"7e35f8c584f3a61a4038be1f038a7323694b57523f71bc44d9872087be7563a0"}',X'28BE7DE6E5F63C12E0DAA79CFF8F730E2FF9E7731600273BF22C55D1C4BD94E7');
INSERT INTO "events" VALUES(0,27,'kkd234cfv44kyodu',4,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":4,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:14.955Z","actor":"greedy","commandId":"kkd234cfv44kyodu:2","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":0},"prevHash":"d045e392d4c1599687235f82b38ac6ca085fa97dae15459bb222f9a9ad979ebe"}',X'AC7445A2D3982F3724929E74D8A04E3BC4BC8E97CF9F7B650230F50970369B05');
INSERT INTO "events" VALUES(0,28,'kkd234cfv44kyodu',5,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":5,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:14.976Z","actor":"random","commandId":"kkd234cfv44kyodu:3","data":{"mark":"W","row":0,"col":2,"flipped":[[0,1],[1,2]],"chargedMs":0},"prevHash":"ed1a2de470fe33eb5eace66671b06d353c111a590881335acbb0deaca3ce8e56"}',X'8302C4D044C77C78EE669AD5989CBB0AF0312E2467FE4E5621B89A7EC0EB12C2');
INSERT INTO "events" VALUES(0,29,'kkd234cfv44kyodu',6,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":6,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:14.988Z","actor":"greedy","commandId":"kkd234cfv44kyodu:4","data":{"mark":"B","row":1,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"3583f169dad7ff033a973c8673b88fe295e3b978009ff096356e4443febe45d8"}',X'72F3B8ECA738F519206124FD0A3A36867BDF41254067FC430C8D25B6639DAE63');
INSERT INTO "events" VALUES(0,30,'kkd234cfv44kyodu',7,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":7,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:15.007Z","actor":"random","commandId":"kkd234cfv44kyodu:5","data":{"mark":"W","row":2,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"8b3685df1639ce7718203d17370d5e21e22b963eb59e63ab3963fe4c8babefc1"}',X'6D0BCD51FABDC5C03C81370CEBAF54F887256297F9CC9AF198978070AF4F0F8B');
INSERT INTO "events" VALUES(0,31,'kkd234cfv44kyodu',8,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":8,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:15.028Z","actor":"greedy","commandId":"kkd234cfv44kyodu:6","data":{"mark":"B","row":3,"col":3,"flipped":[[2,2],[2,3]],"chargedMs":0},"prevHash":"256b8657be49b4e38abbaa393cd0361f8942a2e44060e6458440188c7f0adf11"}',X'B90F87E0234522F1C47F2D7AC867BA9ADB0A858F8071B0EF75F620EDC3D909A9');
INSERT INTO "events" VALUES(0,32,'kkd234cfv44kyodu',9,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":9,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:15.049Z","actor":"random","commandId":"kkd234cfv44kyodu:7","data":{"mark":"W","row":2,"col":0,"flipped":[[1,0],[1,1]],"chargedMs":0},"prevHash":"4029cc51add76d4c9437bb68d1bc28be3123f5c6b1c9ecf70e9da27e718bdb38"}',X'4C0A7AA5E2636B81AB06D56A41DB7C710F2A09BD08D2D54EA866DB7CFDBFE31C');
INSERT INTO "events" VALUES(0,33,'kkd234cfv44kyodu',10,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":10,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:15.059Z","actor":"greedy","commandId":"kkd234cfv44kyodu:8","data":{"mark":"B","row":0,"col":3,"flipped":[[1,2]],"chargedMs":0},"prevHash":"c71568e07ee0983397ead306d4e60002ce628f5a968182edee986a2f99253d39"}',X'B7841B8472CAFC3F2504047021604871A4DEC263BD3F1CDFB56B2DE58C45B3BE');
INSERT INTO "events" VALUES(0,34,'kkd234cfv44kyodu',11,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":11,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:15.080Z","actor":"random","commandId":"kkd234cfv44kyodu:9","data":{"mark":"W","row":3,"col":2,"flipped":[[1,2],[2,1],[2,2]],"chargedMs":0},"prevHash":"faa363d6a0998039e18609f68e8aa758526006ebe262d085a534775c734354a1"}',X'C10B78B4160C0DE3252C218A5DE20578D7EC9E79B4AC88F14DCD77C91F007CFA');
INSERT INTO "events" VALUES(0,35,'kkd234cfv44kyodu',12,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":12,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:15.101Z","actor":"greedy","commandId":"kkd234cfv44kyodu:10","data":{"mark":"B","row":3,"col":0,"flipped":[[1,2],[2,1]],"chargedMs":0},"prevHash":"6b9372c7fbba374b8f24ccc747ab511dbc3ee0f68803db25d5b51d5e6cd1517a"}',X'77B42A1FF51A4DBCE64FC8C8C3AE0308DBE0CA0BFF3D6ADF4C46ABD392B90C07');
INSERT INTO "events" VALUES(0,36,'kkd234cfv44kyodu',13,'DiscPlaced','{"streamId":"kkd234cfv44kyodu","version":13,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:15.120Z","actor":"random","commandId":"kkd234cfv44kyodu:11","data":{"mark":"W","row":3,"col":1,"flipped":[[2,1]],"chargedMs":0},"prevHash":"1d17e27d8ae5cf44a0bf89d5242dd21c669c0964904f928b95eaccd57c8c6ba0"}',X'84A419E2DC34E246EFAD279FB3266D4332E7B589CE48A9009690B4EC727B52E0');
INSERT INTO "events" VALUES(0,37,'kkd234cfv44kyodu',14,'MatchEnded','{"streamId":"kkd234cfv44kyodu","version":14,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:15.120Z","actor":"random","commandId":"kkd234cfv44kyodu:11","data":{"winner":"random","winnerMark":"W","reason":"completed","pieceCounts":{"B":6,"W":10}},"prevHash":"65a78935e073efa6e99db968d0e638cd65dcff01d6f0a126c37d8e12d23c5229"}',X'87D3407EDA6C8B0FC3344F7E5FB6B2424791C1660F579246E7FD0BBF147AA7CC');
INSERT INTO "events" VALUES(0,38,'2gxsrt2g4a7hrajq',2,'MatchEnded','{"streamId":"2gxsrt2g4a7hrajq","version":2,"type":"MatchEnded","schema":1,"at":"2026-12-25T06:54:15.944Z","actor":"@clock","commandId":"2gxsrt2g4a7hrajq:0:1798181654880","data":{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2},"offeredAt":"2026-12-25T06:54:14.879Z","deadline":"2026-12-25T06:54:14.880Z","creditedMs":0},"prevHash":"a2cbea15bf1b3fe42ea932a57bb377bfc7f555fb10b61e0ed4ae24a935c23219"}',X'59011124408FFF61F7B50C36B09497F1F74D549C19C3350C02CAB970010B04A4');
INSERT INTO "events" VALUES(0,39,'j5dagzicxdxfy3jg',2,'DiscPlaced','{"streamId":"j5dagzicxdxfy3jg","version":2,"type":"DiscPlaced","schema":1,"at":"2026-12-25T06:54:16.379Z","actor":"alice","commandId":"first","data":{"mark":"B","row":0,"col":1,"flipped":[[1,1]],"chargedMs":2607},"prevHash":"a514f108a8a9b91649e565dafe308f005e21f57889f66441851815a9b02a4a79"}',X'47A9478B87544AAA569421EEE731C16024A839254AF7EA0E0BFE4A4D7C9817C6');
CREATE TABLE heads (
	partition SMALLINT NOT NULL, 
	position BIGINT NOT NULL, 
	log_hash BLOB NOT NULL, 
	PRIMARY KEY (partition)
);
INSERT INTO "heads" VALUES(0,39,X'47A9478B87544AAA569421EEE731C16024A839254AF7EA0E0BFE4A4D7C9817C6');
INSERT INTO "heads" VALUES(1,6,X'F98D0DE8DD8A5B2D45C003E4925252B60A291DF2437B6264FACC239F1520F19F');
CREATE TABLE heartbeats (
	service TEXT NOT NULL, 
	partition SMALLINT NOT NULL, 
	beat_at BIGINT NOT NULL, 
	PRIMARY KEY (service, partition)
);
INSERT INTO "heartbeats" VALUES('command',0,1798181655932);
INSERT INTO "heartbeats" VALUES('command',1,1798181655932);
INSERT INTO "heartbeats" VALUES('projector',0,1798181655794);
INSERT INTO "heartbeats" VALUES('projector',1,1798181655794);
INSERT INTO "heartbeats" VALUES('bot',0,1798181655824);
INSERT INTO "heartbeats" VALUES('bot',1,1798181655824);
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
INSERT INTO "matches" VALUES('importedgame',0,'imported:Zoë','imported:=Ben',4,'import',1798181649934,4,1,3,0,'B','completed',1798181649934,0,'BBB./..../..../....','{"gameId":"reversi","you":"imported:Zoë","yourMark":"B","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"imported:=Ben","yourMark":"W","turnNumber":1,"board":[["B","B","B",null],[null,null,null,null],[null,null,null,null],[null,null,null,null]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":3,"W":0},"lastMove":{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]},"recentMoves":[{"player":"imported:Zoë","mark":"B","row":0,"col":2,"flipped":[[0,1]]}],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('trdza22ech43bwd7',0,'alice','bob',8,'operator',1798181649976,5,2,4,1,'W','resignation',1798181650008,1,'......../......../......../...WB.../...BBB../......../......../........','{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":2,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","B","B",null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":4,"W":1},"lastMove":{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]},"recentMoves":[{"player":"alice","mark":"B","row":4,"col":5,"flipped":[[4,4]]}],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('lwuj3fg3vuu2zpge',0,'alice','bob',8,'operator',1798181649996,3,0,2,2,'W','forfeit',1798181650050,0,'......../......../......../...WB.../...BW.../......../......../........','{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('ecsdvgophkrikoat',0,'bob','random',4,'seek',1798181650099,1,0,2,2,NULL,NULL,NULL,0,'..../.WB./.BW./....','{"gameId":"reversi","you":"bob","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"bob","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('j5dagzicxdxfy3jg',0,'alice','greedy',4,'operator',1798181650111,1,0,2,2,NULL,NULL,NULL,0,'..../.WB./.BW./....','{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":true,"validMoves":[[0,1],[1,0],[2,3],[3,2]],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"greedy","yourMark":"W","turnNumber":0,"board":[[null,null,null,null],[null,"W","B",null],[null,"B","W",null],[null,null,null,null]],"size":4,"currentPlayer":"alice","isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('knqkkbvcv7qhkjym',1,'alice','bob',8,'operator',1798181649951,2,0,2,2,NULL,'aborted',1798181649963,0,'......../......../......../...WB.../...BW.../......../......../........','{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('kkd234cfv44kyodu',0,'greedy','random',4,'operator',1798181654832,14,12,6,10,'W','completed',1798181655120,0,'WWWB/WWBB/WWWB/BWWB','{"gameId":"reversi","you":"greedy","yourMark":"B","turnNumber":12,"board":[["W","W","W","B"],["W","W","B","B"],["W","W","W","B"],["B","W","W","B"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":6,"W":10},"lastMove":{"player":"random","mark":"W","row":3,"col":1,"flipped":[[2,1]]},"recentMoves":[{"player":"random","mark":"W","row":3,"col":1,"flipped":[[2,1]]}],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"random","yourMark":"W","turnNumber":12,"board":[["W","W","W","B"],["W","W","B","B"],["W","W","W","B"],["B","W","W","B"]],"size":4,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":6,"W":10},"lastMove":{"player":"random","mark":"W","row":3,"col":1,"flipped":[[2,1]]},"recentMoves":[{"player":"random","mark":"W","row":3,"col":1,"flipped":[[2,1]]}],"opponentPassed":false,"youWerePassed":false}');
INSERT INTO "matches" VALUES('2gxsrt2g4a7hrajq',0,'alice','bob',8,'operator',1798181654843,2,0,2,2,'W','timeout',1798181655944,0,'......../......../......../...WB.../...BW.../......../......../........','{"gameId":"reversi","you":"alice","yourMark":"B","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}','{"gameId":"reversi","you":"bob","yourMark":"W","turnNumber":0,"board":[[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,"W","B",null,null,null],[null,null,null,"B","W",null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null],[null,null,null,null,null,null,null,null]],"size":8,"currentPlayer":null,"isYourTurn":false,"validMoves":[],"pieceCounts":{"B":2,"W":2},"lastMove":null,"recentMoves":[],"opponentPassed":false,"youWerePassed":false}');
CREATE TABLE meta (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "meta" VALUES('log_id','76a120f9aeec60698def657cc020ec50');
INSERT INTO "meta" VALUES('partitions','2');
INSERT INTO "meta" VALUES('fingerprint','521859af0fd06d5bea1e1aa03988cb3d3afed2e9c1c45aecd1ff791917fed931');
INSERT INTO "meta" VALUES('epoch','1');
INSERT INTO "meta" VALUES('checkpoint_public_key','0da5308da7c8f4ac365006978ef7dc2600994dbda63527df9f8f15df580f1d28');
CREATE TABLE outages (
	ended_at BIGINT NOT NULL, 
	began_at BIGINT NOT NULL, 
	service TEXT NOT NULL, 
	PRIMARY KEY (ended_at, began_at, service)
);
INSERT INTO "outages" VALUES(1798181651277,1798181648712,'command');
INSERT INTO "outages" VALUES(1798181651741,1798181648712,'projector');
INSERT INTO "outages" VALUES(1798181654811,1798181648712,'bot');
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
INSERT INTO "receipts" VALUES('@setup','register:random',NULL,NULL,NULL,NULL,NULL,1798181648735,'{"commandId":"register:random","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"random","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:greedy',NULL,NULL,NULL,NULL,NULL,1798181648735,'{"commandId":"register:greedy","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"greedy","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:positional',NULL,NULL,NULL,NULL,NULL,1798181648735,'{"commandId":"register:positional","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"positional","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:classic',NULL,NULL,NULL,NULL,NULL,1798181648735,'{"commandId":"register:classic","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"classic","role":"house"}}');
INSERT INTO "receipts" VALUES('@setup','register:master',NULL,NULL,NULL,NULL,NULL,1798181648735,'{"commandId":"register:master","agentId":"@setup","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"master","role":"house"}}');
INSERT INTO "receipts" VALUES('@cli:operator','f70b9a27749ad40e0d61b590',NULL,NULL,NULL,NULL,NULL,1798181649872,'{"commandId":"f70b9a27749ad40e0d61b590","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"alice","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:operator','a642d1d4682391f4bbeb8f61',NULL,NULL,NULL,NULL,NULL,1798181649889,'{"commandId":"a642d1d4682391f4bbeb8f61","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"bob","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:operator','3328f87d69b991d24aa072be',NULL,NULL,NULL,NULL,NULL,1798181649897,'{"commandId":"3328f87d69b991d24aa072be","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"registerAgent","agentId":"gone","role":"player"}}');
INSERT INTO "receipts" VALUES('@cli:operator','a7d7189b81c91522fd45d53e',NULL,NULL,NULL,NULL,NULL,1798181649915,'{"commandId":"a7d7189b81c91522fd45d53e","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"rotateKey","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:operator','d48fac94d5414e854c6d2577',NULL,NULL,NULL,NULL,NULL,1798181649926,'{"commandId":"d48fac94d5414e854c6d2577","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"revokeAgent","agentId":"gone"}}');
INSERT INTO "receipts" VALUES('@cli:operator','87382883393d31d901665b24','importedgame',NULL,NULL,1,'{"winner":null,"winnerMark":"B","reason":"completed","pieceCounts":{"B":3,"W":0}}',1798181649933,'{"commandId":"87382883393d31d901665b24","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"importMatch","matchId":"importedgame","black":"Zoë","white":"=Ben","moves":"c1","size":4,"start":{"board":["BW..","....","....","...."],"toMove":"W"}}}');
INSERT INTO "receipts" VALUES('@cli:operator','a562c7b66f19e43f99357bda','knqkkbvcv7qhkjym',NULL,NULL,0,NULL,1798181649947,'{"commandId":"a562c7b66f19e43f99357bda","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob"}}');
INSERT INTO "receipts" VALUES('@cli:operator','e413d6ffc3fcf1c33dbbead8','knqkkbvcv7qhkjym',NULL,NULL,0,'{"winner":null,"winnerMark":null,"reason":"aborted","pieceCounts":{"B":2,"W":2}}',1798181649961,'{"commandId":"e413d6ffc3fcf1c33dbbead8","agentId":"@cli:operator","matchId":"knqkkbvcv7qhkjym","turnNumber":null,"action":{"type":"abortMatch"}}');
INSERT INTO "receipts" VALUES('@cli:operator','588158b6dba2a8ffb7cc1f55','trdza22ech43bwd7',NULL,NULL,1,NULL,1798181649971,'{"commandId":"588158b6dba2a8ffb7cc1f55","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","opening":"f5"}}');
INSERT INTO "receipts" VALUES('@cli:operator','ddefa0bee19bb28a7fae85dc','lwuj3fg3vuu2zpge',NULL,NULL,0,NULL,1798181649987,'{"commandId":"ddefa0bee19bb28a7fae85dc","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","maxIllegalMoves":1}}');
INSERT INTO "receipts" VALUES('alice','c1','trdza22ech43bwd7',NULL,NULL,2,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}',1798181650003,'{"commandId": "c1", "agentId": "alice", "matchId": "trdza22ech43bwd7", "turnNumber": null, "action": {"type": "resign"}}');
INSERT INTO "receipts" VALUES('@cli:operator','bb0db8c79ff1c20fce2341c2','trdza22ech43bwd7',NULL,NULL,2,'{"winner":"bob","winnerMark":"W","reason":"resignation","pieceCounts":{"B":4,"W":1}}',1798181650012,'{"commandId":"bb0db8c79ff1c20fce2341c2","agentId":"@cli:operator","matchId":"trdza22ech43bwd7","turnNumber":null,"action":{"type":"annulMatch","reason":"A false start"}}');
INSERT INTO "receipts" VALUES('alice','c2','lwuj3fg3vuu2zpge','no_flips','A disc on a1 would flip nothing. That was illegal move 1 of 1, and forfeits the match.',0,'{"winner":"bob","winnerMark":"W","reason":"forfeit","pieceCounts":{"B":2,"W":2}}',1798181650035,'{"commandId": "c2", "agentId": "alice", "matchId": "lwuj3fg3vuu2zpge", "turnNumber": null, "action": {"type": "move", "row": 0, "col": 0}}');
INSERT INTO "receipts" VALUES('bob','c3','ecsdvgophkrikoat',NULL,NULL,0,NULL,1798181650064,'{"commandId": "c3", "agentId": "bob", "matchId": null, "turnNumber": null, "action": {"type": "seek", "opponent": "random", "size": 4}}');
INSERT INTO "receipts" VALUES('@cli:operator','a50a214282799df42e52e27d','j5dagzicxdxfy3jg',NULL,NULL,0,NULL,1798181650107,'{"commandId":"a50a214282799df42e52e27d","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"greedy","size":4,"clock":{"initialMs":600000,"incrementMs":1000}}}');
INSERT INTO "receipts" VALUES('@cli:operator','5a9fce276442eeae28e330bb','kkd234cfv44kyodu',NULL,NULL,0,NULL,1798181654824,'{"commandId":"5a9fce276442eeae28e330bb","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"greedy","white":"random","size":4}}');
INSERT INTO "receipts" VALUES('@cli:operator','f5305ac9330d747ca16b69b5','2gxsrt2g4a7hrajq',NULL,NULL,0,NULL,1798181654834,'{"commandId":"f5305ac9330d747ca16b69b5","agentId":"@cli:operator","matchId":null,"turnNumber":null,"action":{"type":"createMatch","black":"alice","white":"bob","clock":{"perMoveMs":1}}}');
INSERT INTO "receipts" VALUES('greedy','kkd234cfv44kyodu:0','kkd234cfv44kyodu',NULL,NULL,1,NULL,1798181654877,'{"commandId":"kkd234cfv44kyodu:0","agentId":"greedy","matchId":"kkd234cfv44kyodu","turnNumber":0,"action":{"type":"move","row":1,"col":0}}');
INSERT INTO "receipts" VALUES('random','kkd234cfv44kyodu:1','kkd234cfv44kyodu',NULL,NULL,2,NULL,1798181654920,'{"commandId":"kkd234cfv44kyodu:1","agentId":"random","matchId":"kkd234cfv44kyodu","turnNumber":1,"action":{"type":"move","row":0,"col":0}}');
INSERT INTO "receipts" VALUES('greedy','kkd234cfv44kyodu:2','kkd234cfv44kyodu',NULL,NULL,3,NULL,1798181654948,'{"commandId":"kkd234cfv44kyodu:2","agentId":"greedy","matchId":"kkd234cfv44kyodu","turnNumber":2,"action":{"type":"move","row":0,"col":1}}');
INSERT INTO "receipts" VALUES('random','kkd234cfv44kyodu:3','kkd234cfv44kyodu',NULL,NULL,4,NULL,1798181654975,'{"commandId":"kkd234cfv44kyodu:3","agentId":"random","matchId":"kkd234cfv44kyodu","turnNumber":3,"action":{"type":"move","row":0,"col":2}}');
INSERT INTO "receipts" VALUES('greedy','kkd234cfv44kyodu:4','kkd234cfv44kyodu',NULL,NULL,5,NULL,1798181654987,'{"commandId":"kkd234cfv44kyodu:4","agentId":"greedy","matchId":"kkd234cfv44kyodu","turnNumber":4,"action":{"type":"move","row":1,"col":3}}');
INSERT INTO "receipts" VALUES('random','kkd234cfv44kyodu:5','kkd234cfv44kyodu',NULL,NULL,6,NULL,1798181655004,'{"commandId":"kkd234cfv44kyodu:5","agentId":"random","matchId":"kkd234cfv44kyodu","turnNumber":5,"action":{"type":"move","row":2,"col":3}}');
INSERT INTO "receipts" VALUES('greedy','kkd234cfv44kyodu:6','kkd234cfv44kyodu',NULL,NULL,7,NULL,1798181655027,'{"commandId":"kkd234cfv44kyodu:6","agentId":"greedy","matchId":"kkd234cfv44kyodu","turnNumber":6,"action":{"type":"move","row":3,"col":3}}');
INSERT INTO "receipts" VALUES('random','kkd234cfv44kyodu:7','kkd234cfv44kyodu',NULL,NULL,8,NULL,1798181655048,'{"commandId":"kkd234cfv44kyodu:7","agentId":"random","matchId":"kkd234cfv44kyodu","turnNumber":7,"action":{"type":"move","row":2,"col":0}}');
INSERT INTO "receipts" VALUES('greedy','kkd234cfv44kyodu:8','kkd234cfv44kyodu',NULL,NULL,9,NULL,1798181655054,'{"commandId":"kkd234cfv44kyodu:8","agentId":"greedy","matchId":"kkd234cfv44kyodu","turnNumber":8,"action":{"type":"move","row":0,"col":3}}');
INSERT INTO "receipts" VALUES('random','kkd234cfv44kyodu:9','kkd234cfv44kyodu',NULL,NULL,10,NULL,1798181655080,'{"commandId":"kkd234cfv44kyodu:9","agentId":"random","matchId":"kkd234cfv44kyodu","turnNumber":9,"action":{"type":"move","row":3,"col":2}}');
INSERT INTO "receipts" VALUES('greedy','kkd234cfv44kyodu:10','kkd234cfv44kyodu',NULL,NULL,11,NULL,1798181655095,'{"commandId":"kkd234cfv44kyodu:10","agentId":"greedy","matchId":"kkd234cfv44kyodu","turnNumber":10,"action":{"type":"move","row":3,"col":0}}');
INSERT INTO "receipts" VALUES('random','kkd234cfv44kyodu:11','kkd234cfv44kyodu',NULL,NULL,12,'{"winner":"random","winnerMark":"W","reason":"completed","pieceCounts":{"B":6,"W":10}}',1798181655112,'{"commandId":"kkd234cfv44kyodu:11","agentId":"random","matchId":"kkd234cfv44kyodu","turnNumber":11,"action":{"type":"move","row":3,"col":1}}');
INSERT INTO "receipts" VALUES('@clock','2gxsrt2g4a7hrajq:0:1798181654880','2gxsrt2g4a7hrajq',NULL,NULL,0,'{"winner":"bob","winnerMark":"W","reason":"timeout","pieceCounts":{"B":2,"W":2}}',1798181655171,'{"commandId":"2gxsrt2g4a7hrajq:0:1798181654880","agentId":"@clock","matchId":"2gxsrt2g4a7hrajq","turnNumber":0,"action":{"type":"timeOut"}}');
INSERT INTO "receipts" VALUES('alice','first','j5dagzicxdxfy3jg',NULL,NULL,1,NULL,1798181656348,'{"commandId": "first", "agentId": "alice", "matchId": "j5dagzicxdxfy3jg", "turnNumber": 0, "action": {"type": "move", "row": 0, "col": 1}}');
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
INSERT INTO "turns" VALUES('ecsdvgophkrikoat',0,'bob',0,1798181651338,600000,NULL);
INSERT INTO "turns" VALUES('j5dagzicxdxfy3jg',0,'alice',0,1798181651338,600000,600000);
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
