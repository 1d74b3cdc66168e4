-- +goose Up

-- Saved states of the source. The newest is the draft.
CREATE TABLE purlin.revisions (
    number bigint PRIMARY KEY,
    created_at timestamptz NOT NULL,
    created_by text NOT NULL,
    -- Of the files that a build takes, which are all but the tests.
    digest text NOT NULL,
    files json NOT NULL
);

CREATE TABLE purlin.builds (
    id uuid PRIMARY KEY,
    created_at timestamptz NOT NULL,
    created_by text NOT NULL,
    -- Of everything that went into the artifact, so that an unchanged deploy builds nothing.
    digest text NOT NULL,
    files json NOT NULL,
    -- The generated package, and the ids behind the keys that it uses.
    schema text NOT NULL,
    names json NOT NULL,
    manifest json NOT NULL,
    failed boolean NOT NULL,
    diagnostics json NOT NULL,
    -- When it failed, or last became active.
    used_at timestamptz NOT NULL DEFAULT now()
);

-- Only recent builds keep their program. An older one is compiled again when it is activated.
-- It is stored before its build, so that a deploy holds the configuration lock only briefly.
-- Hosts of several platforms and contracts may share the database, so each kind has its own row.
CREATE TABLE purlin.artifacts (
    build_id uuid NOT NULL,
    used_at timestamptz NOT NULL DEFAULT now(),
    platform text NOT NULL,
    contract integer NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (build_id, platform, contract)
);
ALTER TABLE purlin.artifacts ALTER COLUMN content SET STORAGE EXTERNAL;

-- How much of its rate limit each caller of an endpoint has used: all of it is back at full_at.
CREATE TABLE purlin.allowances (
    rule text COLLATE "C",
    user_id text COLLATE "C",
    full_at timestamptz NOT NULL,
    PRIMARY KEY (rule, user_id)
);

CREATE TABLE purlin.project (
    active_build_id uuid REFERENCES purlin.builds,
    -- The newest revision's number, and the digest of all its files. Saves take turns on this row.
    draft bigint NOT NULL DEFAULT 0,
    draft_digest text NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX project_has_one_row ON purlin.project ((true));
INSERT INTO purlin.project VALUES (NULL);
