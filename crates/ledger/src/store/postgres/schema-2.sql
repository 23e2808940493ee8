-- Format 2, as ../sqlite/schema-2.sql describes it.

CREATE TABLE administrators (
    id TEXT COLLATE "C" NOT NULL UNIQUE,
    actor TEXT COLLATE "C" PRIMARY KEY
);
INSERT INTO administrators SELECT subject, actor FROM log WHERE seq = 1;

CREATE TABLE tokens (
    entry BIGINT PRIMARY KEY REFERENCES log,
    id TEXT COLLATE "C" NOT NULL UNIQUE,
    actor TEXT COLLATE "C" NOT NULL,
    digest TEXT COLLATE "C" NOT NULL UNIQUE,
    expires_at TEXT COLLATE "C" NOT NULL
);

CREATE TABLE vectors (
    scope BIGINT NOT NULL,
    shelf BIGINT NOT NULL,
    item BIGINT NOT NULL,
    vector BYTEA NOT NULL,
    PRIMARY KEY (scope, shelf, item)
);
ALTER TABLE vectors ALTER vector SET STATISTICS 0;
