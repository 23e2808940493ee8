-- Format 2: several administrators, tokens, and vectors.

-- In format 1 the one administrator was whoever wrote the first entry.
CREATE TABLE administrators (
    id TEXT NOT NULL UNIQUE,
    actor TEXT PRIMARY KEY
) STRICT;
INSERT INTO administrators SELECT subject, actor FROM log WHERE seq = 1;

-- Those that are not revoked. No export has this table.
CREATE TABLE tokens (
    entry INTEGER PRIMARY KEY REFERENCES log,
    id TEXT NOT NULL UNIQUE,
    actor TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    expires_at TEXT NOT NULL
) STRICT;

-- The embedding of an assertion or a passage. Like a posting, it is derived, and is kept by scope.
CREATE TABLE vectors (
    scope INTEGER NOT NULL,
    shelf INTEGER NOT NULL,
    item INTEGER NOT NULL,
    vector BLOB NOT NULL,
    PRIMARY KEY (scope, shelf, item)
) STRICT, WITHOUT ROWID;
