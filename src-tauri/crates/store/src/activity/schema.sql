-- Each distinct record, once, as the exact JSON that the chain covers.
CREATE TABLE shapes (id INTEGER PRIMARY KEY, hash INTEGER NOT NULL, record TEXT NOT NULL);
CREATE INDEX shapes_by_hash ON shapes (hash);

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
CREATE INDEX rows_by_time ON rows (time, id, shape);
CREATE INDEX rows_by_shape ON rows (shape, time);

-- The last row of each chain that retention removed.
CREATE TABLE anchors (chain INTEGER PRIMARY KEY, link INTEGER NOT NULL, tag BLOB NOT NULL, proof BLOB NOT NULL);

-- How far each run's journal has been folded in.
CREATE TABLE runs (name TEXT PRIMARY KEY, segment INTEGER NOT NULL, offset INTEGER NOT NULL) WITHOUT ROWID;

-- The remaining tables are derived from the rows, to answer quickly.

-- Each value that a record can be found by. `party` holds the latest name of a caller or recipient.
CREATE TABLE terms (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    facet INTEGER NOT NULL,
    value TEXT NOT NULL,
    searched TEXT,
    party TEXT,
    UNIQUE (facet, value)
);
CREATE TABLE shape_terms (term INTEGER, shape INTEGER, PRIMARY KEY (term, shape)) WITHOUT ROWID;

-- Requests per recipient and term, over the whole log.
CREATE TABLE totals (
    facet INTEGER, recipient INTEGER, term INTEGER,
    sent INTEGER NOT NULL, stopped INTEGER NOT NULL, last INTEGER NOT NULL, last_sent INTEGER,
    PRIMARY KEY (facet, recipient, term)
) WITHOUT ROWID;

-- Requests per flow in the `span` milliseconds from `start`.
CREATE TABLE tallies (
    span INTEGER, start INTEGER, flow INTEGER,
    sent INTEGER NOT NULL, stopped INTEGER NOT NULL, last INTEGER NOT NULL,
    PRIMARY KEY (span, start, flow)
) WITHOUT ROWID;

-- A flow's id is its route in the upper 32 bits and its destination's term in the lower.
CREATE TABLE routes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL, class INTEGER NOT NULL, recipient INTEGER NOT NULL,
    UNIQUE (source, class, recipient)
);
CREATE TABLE flow_grants (
    flow INTEGER, term INTEGER, first INTEGER NOT NULL, last INTEGER NOT NULL,
    PRIMARY KEY (flow, term)
) WITHOUT ROWID;
