-- Format 1, as ../sqlite/schema-1.sql describes it. A released script never changes.
-- Text is ordered by its bytes, as in SQLite. An origin may be too long for a B-tree, so its index is a hash.

-- It may have been made beforehand, for a role that cannot make one.
DO $$ BEGIN IF to_regnamespace('onrecord') IS NULL THEN CREATE SCHEMA onrecord; END IF; END $$;

CREATE TABLE format (version BIGINT NOT NULL);
INSERT INTO format VALUES (0);

CREATE TABLE log (
    seq BIGINT PRIMARY KEY,
    at TEXT COLLATE "C" NOT NULL,
    actor TEXT COLLATE "C" NOT NULL,
    operation TEXT COLLATE "C" NOT NULL,
    subject TEXT COLLATE "C",
    decision TEXT COLLATE "C" NOT NULL,
    digest TEXT COLLATE "C",
    hash TEXT COLLATE "C" NOT NULL
);
CREATE INDEX log_subject ON log (subject, operation);

CREATE TABLE bodies (
    entry BIGINT PRIMARY KEY REFERENCES log,
    json TEXT COLLATE "C",
    erased_by BIGINT REFERENCES log
);

CREATE TABLE grants (
    id TEXT COLLATE "C" NOT NULL UNIQUE,
    actor TEXT COLLATE "C" NOT NULL,
    wall TEXT COLLATE "C" NOT NULL,
    role TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (actor, wall)
);

CREATE TABLE scopes (
    key BIGINT PRIMARY KEY,
    matter TEXT COLLATE "C",
    walls TEXT COLLATE "C" NOT NULL,
    holder TEXT COLLATE "C",
    conversation TEXT COLLATE "C"
);
CREATE INDEX scopes_matter ON scopes (matter);

CREATE TABLE blobs (
    wall TEXT COLLATE "C" NOT NULL,
    digest TEXT COLLATE "C" NOT NULL,
    bytes BYTEA NOT NULL,
    PRIMARY KEY (wall, digest)
);

CREATE TABLE sources (
    entry BIGINT PRIMARY KEY REFERENCES log,
    id TEXT COLLATE "C" NOT NULL UNIQUE,
    scope BIGINT NOT NULL REFERENCES scopes,
    family BIGINT NOT NULL REFERENCES log,
    document BIGINT NOT NULL REFERENCES log,
    version BIGINT NOT NULL,
    origin TEXT COLLATE "C",
    sha256 TEXT COLLATE "C",
    kept TEXT COLLATE "C",
    retain_until TEXT COLLATE "C",
    is_held BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX sources_origin ON sources USING hash (origin);
CREATE INDEX sources_scope ON sources (scope);
CREATE INDEX sources_sha256 ON sources (sha256);
CREATE INDEX sources_kept ON sources (kept);
CREATE INDEX sources_family ON sources (family);
CREATE INDEX sources_document ON sources (document, version);

CREATE TABLE message_ids (
    source BIGINT NOT NULL REFERENCES sources,
    message_id TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (source, message_id)
);
CREATE INDEX message_ids_id ON message_ids (message_id);

CREATE TABLE passages (
    key BIGINT PRIMARY KEY,
    source BIGINT NOT NULL REFERENCES sources,
    locator TEXT COLLATE "C" NOT NULL,
    text TEXT COLLATE "C" NOT NULL
);
CREATE INDEX passages_source ON passages (source);

CREATE TABLE assertions (
    entry BIGINT PRIMARY KEY REFERENCES log,
    id TEXT COLLATE "C" NOT NULL UNIQUE,
    scope BIGINT NOT NULL REFERENCES scopes,
    predecessor BIGINT REFERENCES assertions,
    topic TEXT COLLATE "C",
    value TEXT COLLATE "C"
);
CREATE INDEX assertions_topic ON assertions (scope, substr(topic, 1, 500));
CREATE INDEX assertions_predecessor ON assertions (predecessor) WHERE predecessor IS NOT NULL;

CREATE TABLE citations (
    entry BIGINT NOT NULL REFERENCES log,
    source BIGINT NOT NULL REFERENCES sources,
    assertion BIGINT REFERENCES assertions,
    PRIMARY KEY (source, entry)
);
CREATE INDEX citations_assertion ON citations (assertion, entry);

CREATE TABLE postings (
    scope BIGINT NOT NULL,
    shelf BIGINT NOT NULL,
    term TEXT COLLATE "C" NOT NULL,
    item BIGINT NOT NULL,
    PRIMARY KEY (scope, shelf, term, item)
);

CREATE TABLE unscrubbed (entry BIGINT PRIMARY KEY);

-- The planner's statistics are samples of a column, which would outlive a deletion.
ALTER TABLE bodies ALTER json SET STATISTICS 0;
ALTER TABLE scopes ALTER matter SET STATISTICS 0, ALTER conversation SET STATISTICS 0;
ALTER TABLE blobs ALTER digest SET STATISTICS 0, ALTER bytes SET STATISTICS 0;
ALTER TABLE sources ALTER origin SET STATISTICS 0, ALTER sha256 SET STATISTICS 0, ALTER kept SET STATISTICS 0;
ALTER TABLE message_ids ALTER message_id SET STATISTICS 0;
ALTER TABLE passages ALTER locator SET STATISTICS 0, ALTER text SET STATISTICS 0;
ALTER TABLE assertions ALTER topic SET STATISTICS 0, ALTER value SET STATISTICS 0;
ALTER INDEX assertions_topic ALTER COLUMN 2 SET STATISTICS 0;
ALTER TABLE postings ALTER term SET STATISTICS 0;
