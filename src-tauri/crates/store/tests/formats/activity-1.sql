BEGIN TRANSACTION;
CREATE TABLE anchors (chain INTEGER PRIMARY KEY, link INTEGER NOT NULL, tag BLOB NOT NULL, proof BLOB NOT NULL);
INSERT INTO "anchors" VALUES(1253720929,1,X'BC23C826585D41FD0CBDF3B85052496B',X'3DE1E1E7BAA099FF17B29F027D91DDBB');
CREATE TABLE flow_grants (
    flow INTEGER, term INTEGER, first INTEGER NOT NULL, last INTEGER NOT NULL,
    PRIMARY KEY (flow, term)
) WITHOUT ROWID;
INSERT INTO "flow_grants" VALUES(4294967307,5,1000,2000);
CREATE TABLE routes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL, class INTEGER NOT NULL, recipient INTEGER NOT NULL,
    UNIQUE (source, class, recipient)
);
INSERT INTO "routes" VALUES(1,9,10,1);
CREATE TABLE rows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    shape INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    link INTEGER NOT NULL,
    tag BLOB NOT NULL,
    outcome INTEGER,
    micros INTEGER,
    seal BLOB
);
INSERT INTO "rows" VALUES(2,2000,2,1253720929,2,X'5318EE1881D1B0CBC95EAD7660DA37EB',1,5000,X'968E8D19DB3CED263C513214F53BA502');
CREATE TABLE runs (name TEXT PRIMARY KEY, segment INTEGER NOT NULL, offset INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE shape_terms (term INTEGER, shape INTEGER, PRIMARY KEY (term, shape)) WITHOUT ROWID;
INSERT INTO "shape_terms" VALUES(1,2);
INSERT INTO "shape_terms" VALUES(2,2);
INSERT INTO "shape_terms" VALUES(4,2);
INSERT INTO "shape_terms" VALUES(5,2);
INSERT INTO "shape_terms" VALUES(6,2);
INSERT INTO "shape_terms" VALUES(7,2);
INSERT INTO "shape_terms" VALUES(8,2);
INSERT INTO "shape_terms" VALUES(9,2);
INSERT INTO "shape_terms" VALUES(10,2);
INSERT INTO "shape_terms" VALUES(11,2);
INSERT INTO "shape_terms" VALUES(12,2);
CREATE TABLE shapes (id INTEGER PRIMARY KEY, hash INTEGER NOT NULL, record TEXT NOT NULL);
INSERT INTO "shapes" VALUES(2,-1559124941,'{"caller":{"kind":"app","id":"editor","name":"Editor"},"recipient":{"kind":"server","id":"mail","name":"Mail"},"action":"tool","tool":"kept","classes":["contact"],"sources":["Notes"],"destinations":["a•••@partner.example"],"decision":"granted","grants":["g1"],"reason":null}');
CREATE TABLE tallies (
    span INTEGER, start INTEGER, flow INTEGER,
    sent INTEGER NOT NULL, stopped INTEGER NOT NULL, last INTEGER NOT NULL,
    PRIMARY KEY (span, start, flow)
) WITHOUT ROWID;
INSERT INTO "tallies" VALUES(3600000,0,4294967307,1,0,2000);
INSERT INTO "tallies" VALUES(86400000,0,4294967307,1,0,2000);
INSERT INTO "tallies" VALUES(691200000,0,4294967307,1,0,2000);
INSERT INTO "tallies" VALUES(5529600000,0,4294967307,1,0,2000);
CREATE TABLE terms (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    facet INTEGER NOT NULL,
    value TEXT NOT NULL,
    searched TEXT,
    party TEXT,
    UNIQUE (facet, value)
);
INSERT INTO "terms" VALUES(1,2,'mail',NULL,'{"kind":"server","id":"mail","name":"Mail"}');
INSERT INTO "terms" VALUES(2,1,'editor',NULL,'{"kind":"app","id":"editor","name":"Editor"}');
INSERT INTO "terms" VALUES(4,7,'granted','granted',NULL);
INSERT INTO "terms" VALUES(5,8,'g1',NULL,NULL);
INSERT INTO "terms" VALUES(6,9,'Editor','editor',NULL);
INSERT INTO "terms" VALUES(7,9,'Mail','mail',NULL);
INSERT INTO "terms" VALUES(8,9,'','',NULL);
INSERT INTO "terms" VALUES(9,5,'Notes','notes',NULL);
INSERT INTO "terms" VALUES(10,4,'contact','contact',NULL);
INSERT INTO "terms" VALUES(11,6,'a•••@partner.example','a•••@partner.example',NULL);
INSERT INTO "terms" VALUES(12,3,'kept','kept',NULL);
CREATE TABLE totals (
    facet INTEGER, recipient INTEGER, term INTEGER,
    sent INTEGER NOT NULL, stopped INTEGER NOT NULL, last INTEGER NOT NULL, last_sent INTEGER,
    PRIMARY KEY (facet, recipient, term)
) WITHOUT ROWID;
INSERT INTO "totals" VALUES(2,1,1,1,0,2000,2000);
INSERT INTO "totals" VALUES(3,1,12,1,0,2000,2000);
INSERT INTO "totals" VALUES(4,1,10,1,0,2000,2000);
INSERT INTO "totals" VALUES(5,1,9,1,0,2000,2000);
INSERT INTO "totals" VALUES(6,1,11,1,0,2000,2000);
INSERT INTO "totals" VALUES(8,1,5,1,0,2000,2000);
CREATE INDEX shapes_by_hash ON shapes (hash);
CREATE INDEX rows_by_time ON rows (time, id, shape);
CREATE INDEX rows_by_shape ON rows (shape, time);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('terms',12);
INSERT INTO "sqlite_sequence" VALUES('routes',1);
INSERT INTO "sqlite_sequence" VALUES('rows',2);
COMMIT;
PRAGMA user_version = 1;
