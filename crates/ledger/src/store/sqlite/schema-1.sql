-- Format 1. A released script never changes: the next format is a new script that follows this one.

-- No content is here, and no name of a wall or a matter. Statuses and approvals are read from it.
CREATE TABLE log (
    seq INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    actor TEXT NOT NULL,
    operation TEXT NOT NULL,
    subject TEXT,
    decision TEXT NOT NULL,
    digest TEXT,
    hash TEXT NOT NULL
) STRICT;
CREATE INDEX log_subject ON log (subject, operation);

-- What an entry's digest is of. It is erased, and never changed.
CREATE TABLE bodies (
    entry INTEGER PRIMARY KEY REFERENCES log,
    json TEXT,
    erased_by INTEGER REFERENCES log
) STRICT;

-- Those in force.
CREATE TABLE grants (
    id TEXT NOT NULL UNIQUE,
    actor TEXT NOT NULL,
    wall TEXT NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (actor, wall)
) STRICT;

-- What is authorised as one: a matter behind a JSON list of walls, or one actor's conversation there.
-- The names of the matter and the conversation go when their last source does.
CREATE TABLE scopes (
    key INTEGER PRIMARY KEY,
    matter TEXT,
    walls TEXT NOT NULL,
    holder TEXT,
    conversation TEXT
) STRICT;
CREATE INDEX scopes_matter ON scopes (matter);

CREATE TABLE blobs (
    wall TEXT NOT NULL,
    digest TEXT NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (wall, digest)
) STRICT;

-- One version of a document. `family` is the e-mail that it is attached to, or else itself.
-- A deleted one has no origin, sha256 or kept.
CREATE TABLE sources (
    entry INTEGER PRIMARY KEY REFERENCES log,
    id TEXT NOT NULL UNIQUE,
    scope INTEGER NOT NULL REFERENCES scopes,
    family INTEGER NOT NULL REFERENCES log,
    document INTEGER NOT NULL REFERENCES log,
    version INTEGER NOT NULL,
    origin TEXT,
    sha256 TEXT,
    kept TEXT,
    retain_until TEXT,
    is_held INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX sources_origin ON sources (scope, origin);
CREATE INDEX sources_sha256 ON sources (sha256);
CREATE INDEX sources_kept ON sources (kept);
CREATE INDEX sources_family ON sources (family);
CREATE INDEX sources_document ON sources (document, version);

-- An e-mail's own Message-ID, and those that it refers to.
CREATE TABLE message_ids (
    source INTEGER NOT NULL REFERENCES sources,
    message_id TEXT NOT NULL,
    PRIMARY KEY (source, message_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX message_ids_id ON message_ids (message_id);

CREATE TABLE passages (
    key INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES sources,
    locator TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX passages_source ON passages (source);

-- Two with one topic and different values disagree.
CREATE TABLE assertions (
    entry INTEGER PRIMARY KEY REFERENCES log,
    id TEXT NOT NULL UNIQUE,
    scope INTEGER NOT NULL REFERENCES scopes,
    predecessor INTEGER REFERENCES assertions,
    topic TEXT,
    value TEXT
) STRICT;
CREATE INDEX assertions_topic ON assertions (scope, topic);
CREATE INDEX assertions_predecessor ON assertions (predecessor) WHERE predecessor IS NOT NULL;

-- The entries whose content goes with a source: an assertion's quotations, and actions, which have
-- no assertion.
CREATE TABLE citations (
    entry INTEGER NOT NULL REFERENCES log,
    source INTEGER NOT NULL REFERENCES sources,
    assertion INTEGER REFERENCES assertions,
    PRIMARY KEY (source, entry)
) STRICT, WITHOUT ROWID;
CREATE INDEX citations_assertion ON citations (assertion, entry);

-- The search index. Its key begins with the scope, so a search reads nothing of any other.
CREATE TABLE postings (
    scope INTEGER NOT NULL,
    shelf INTEGER NOT NULL,
    term TEXT NOT NULL,
    item INTEGER NOT NULL,
    PRIMARY KEY (scope, shelf, term, item)
) STRICT, WITHOUT ROWID;

-- The entries of the erasures after which the file has not yet been rewritten.
CREATE TABLE unscrubbed (entry INTEGER PRIMARY KEY) STRICT;
