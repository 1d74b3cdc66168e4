-- +goose Up

-- The head of each actor's stream. Its events are entries of the change log, whose record_id is the id here.
CREATE TABLE purlin.streams (
    id uuid PRIMARY KEY,
    version bigint NOT NULL,
    -- Names the last append, so that an epoch can tell whether the records it proposed were stored.
    stamp bigint NOT NULL,
    -- A turn that lost a race holds the stream for a moment, so that it does not lose again.
    holder bigint NOT NULL,
    held_until timestamptz,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    -- A saga goes on at wake_at. The host that drives it has a lease, and a turn that fences the one before.
    wake_at timestamptz,
    leased_until timestamptz,
    turn bigint NOT NULL,
    stuck boolean NOT NULL,
    type text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    created_by text NOT NULL,
    status text,
    saga json,
    CONSTRAINT stream_has_one_head UNIQUE (key, type),
    CONSTRAINT only_sagas_have_a_status CHECK ((status IS NULL) = (saga IS NULL)),
    CONSTRAINT only_unfinished_sagas_wake CHECK (wake_at IS NULL OR status IN ('Running', 'Compensating'))
) WITH (fillfactor = 70);
CREATE INDEX streams_by_type ON purlin.streams (type, id);
CREATE INDEX sagas_by_status ON purlin.streams (status, id) WHERE status IS NOT NULL;
CREATE INDEX sagas_by_wake ON purlin.streams (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX sagas_that_are_stuck ON purlin.streams (id) WHERE stuck;

CREATE TABLE purlin.stream_snapshots (
    stream_id uuid PRIMARY KEY,
    version bigint NOT NULL,
    snapshot bytea NOT NULL
);

-- One event of each name that each build has written for an actor. A new build must be able to read them all.
CREATE TABLE purlin.stream_samples (
    type text COLLATE "C",
    name text COLLATE "C",
    build_id uuid,
    data bytea NOT NULL,
    PRIMARY KEY (type, name, build_id)
);
