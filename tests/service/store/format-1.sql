BEGIN TRANSACTION;
CREATE TABLE disputes (
        match_id TEXT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
        shot INTEGER NOT NULL, since REAL NOT NULL, until REAL NOT NULL, PRIMARY KEY (match_id, shot)
    );
INSERT INTO "disputes" VALUES('m_dafd66077fe8',1,1798190641.434,1798190641.434);
CREATE TABLE documents (
        kind TEXT NOT NULL, id TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (kind, id)
    );
INSERT INTO "documents" VALUES('table','1','{"format":1,"settings":{"name":"Søren''s","source":null,"table":"8ft","balls":"pool","corners":null,"head":null,"pin_spots":null,"ball_spots":null,"record":true,"modes":{"default":"advisory","fouls":{}},"clock":null},"overlay":{"title":"League night","accent":"#f2b134","background":"#10161d","text":"#ffffff","position":"bottom","scale":1.0,"delay_s":0.0,"show_table":false,"show_clock":true,"show_odds":false,"replay_fouls":true},"logo":null,"match":"m_dafd66077fe8","clock":{"settings":{"seconds":45.0,"extension_s":30.0,"extensions":1},"remaining_s":45.0,"deadline":1798190686.7150612,"held_for_stroke":false,"extended":[]}}');
CREATE TABLE entries (
        match_id TEXT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
        position INTEGER NOT NULL, written REAL NOT NULL, source TEXT NOT NULL, body TEXT NOT NULL,
        PRIMARY KEY (match_id, position)
    );
INSERT INTO "entries" VALUES('m_83ecc1787fca',0,1798190641.37124,'hand','{"call":null,"safety":false,"push_out":false,"nominated":null,"free_ball":false,"frozen":[],"touching":[],"kind":"stroke","start":null,"end":null,"review":false,"events":[{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"ball","balls":["cue","1"],"simultaneous":false},{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"cushion","ball":"1","cushion":null},{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"pocket","ball":"14","pocket":"foot-left"}],"table":null,"before":null,"after":null,"pins_before":[],"pins_after":[],"paths":{},"head_known":true,"racked":false,"rivals":[],"unseen":[],"suspicions":[],"near_misses":[],"source":null,"shooter":"Ana","shooter_confirmed":false,"verdict":null,"advisory":[]}');
INSERT INTO "entries" VALUES('m_dafd66077fe8',0,1.79819064149896121022e+09,'hand','{"call":null,"safety":false,"push_out":false,"nominated":null,"free_ball":false,"frozen":[],"touching":[],"kind":"stroke","start":1.0,"end":4.0,"review":false,"events":[{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"ball","balls":["cue","1"],"simultaneous":false},{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"cushion","ball":"1","cushion":null},{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"pocket","ball":"1","pocket":"foot-left"}],"table":null,"before":null,"after":null,"pins_before":[],"pins_after":[],"paths":{},"head_known":true,"racked":false,"rivals":[],"unseen":[],"suspicions":[],"near_misses":[],"source":null,"shooter":"Ana","shooter_confirmed":false,"verdict":null,"advisory":[]}');
INSERT INTO "entries" VALUES('m_dafd66077fe8',1,1.7981906415385193825e+09,'hand','{"call":null,"safety":false,"push_out":false,"nominated":null,"free_ball":false,"frozen":[],"touching":[],"kind":"stroke","start":null,"end":null,"review":false,"events":[{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"ball","balls":["cue","3"],"simultaneous":false},{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"cushion","ball":"3","cushion":null}],"table":null,"before":null,"after":null,"pins_before":[],"pins_after":[],"paths":{},"head_known":true,"racked":false,"rivals":[],"unseen":[],"suspicions":[],"near_misses":[],"source":null,"shooter":"Ana","shooter_confirmed":false,"verdict":null,"advisory":[]}');
INSERT INTO "entries" VALUES('m_dafd66077fe8',2,1.79819064157057166095e+09,'hand','{"call":null,"safety":false,"push_out":false,"nominated":null,"free_ball":false,"frozen":[],"touching":[],"kind":"stroke","start":null,"end":null,"review":false,"events":[{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"ball","balls":["cue","2"],"simultaneous":false},{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"cushion","ball":"2","cushion":null}],"table":null,"before":null,"after":null,"pins_before":[],"pins_after":[],"paths":{},"head_known":true,"racked":false,"rivals":[],"unseen":[],"suspicions":[],"near_misses":[],"source":null,"shooter":"Bo","shooter_confirmed":false,"verdict":null,"advisory":[]}');
INSERT INTO "entries" VALUES('m_dafd66077fe8',3,1.79819064163024783134e+09,'hand','{"kind":"undo"}');
INSERT INTO "entries" VALUES('m_dafd66077fe8',4,1.79819064166065025324e+09,'hand','{"kind":"correction","id":1,"entry":null,"verdict":"legal","shooter":null,"void":null,"keep_shooters":true,"amends":false}');
INSERT INTO "entries" VALUES('m_dafd66077fe8',5,1.79819064171468520163e+09,'detector','{"call":null,"safety":false,"push_out":false,"nominated":null,"free_ball":false,"frozen":[],"touching":[],"kind":"stroke","start":null,"end":null,"review":false,"events":[{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"ball","balls":["cue","5"],"simultaneous":false},{"t":null,"px":null,"mm":null,"confidence":null,"margin":null,"type":"cushion","ball":"5","cushion":null}],"table":null,"before":null,"after":null,"pins_before":[],"pins_after":[],"paths":{},"head_known":true,"racked":false,"rivals":[],"unseen":[],"suspicions":[],"near_misses":[],"source":"camera","shooter":"Bo","shooter_confirmed":false,"verdict":null,"advisory":["balls_moving","black_pin","called","cue_pin","double_hit","inside_kitchen","misplaced","no_contact","no_rail","no_score","not_nominated","off_table","opening_cushion","over_target","pin_snooker","push","reds_twice","scratch","soft_break","touch","wrong_ball","wrong_pot"]}');
CREATE TABLE matches (
        id TEXT PRIMARY KEY, table_id TEXT, started REAL NOT NULL, body TEXT NOT NULL
    );
INSERT INTO "matches" VALUES('m_83ecc1787fca','1',1798190641.147,'{"format":1,"id":"m_83ecc1787fca","table":"1","video":null,"title":"","setup":{"game":"kelly","rules":"house","players":["Ana","Bo","Cy"],"options":{"eight_on_break":"spot","cue_pin_wipes_visit":false},"balls":null,"doubles":false,"race_to":null,"handicap":{},"head_start":{},"breaks":"alternate","peas":[13,14,15],"seed":8196948187148190886},"started":1798190641.147,"ended":1798190641.434291}');
INSERT INTO "matches" VALUES('m_dafd66077fe8','1',1798190641.434,'{"format":1,"id":"m_dafd66077fe8","table":"1","video":null,"title":"","setup":{"game":"9-ball","rules":"house","players":["Ana","Bo"],"options":{"eight_on_break":"spot","cue_pin_wipes_visit":false},"balls":null,"doubles":false,"race_to":3,"handicap":{},"head_start":{},"breaks":"alternate","peas":null,"seed":null},"started":1798190641.434,"ended":null}');
CREATE TABLE paths (
        match_id TEXT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
        shot INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (match_id, shot)
    );
INSERT INTO "paths" VALUES('m_dafd66077fe8',0,'{"cue":[[1.0,2.0,3.0,4.0,5.0]]}');
CREATE TABLE replies (
        key TEXT PRIMARY KEY, request TEXT NOT NULL, written REAL NOT NULL, body TEXT NOT NULL
    );
CREATE INDEX matches_by_table ON matches (table_id, started);
COMMIT;
PRAGMA user_version = 1;
