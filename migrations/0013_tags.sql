-- +goose Up

CREATE TABLE purlin.tags (
    owner_id uuid,
    context text COLLATE "C",
    -- The name, folded.
    key text COLLATE "C",
    name text NOT NULL,
    -- The owner's number, so that those with a tag can be read in order.
    number bigint NOT NULL,
    created_at timestamptz NOT NULL,
    created_by text NOT NULL,
    PRIMARY KEY (owner_id, context, key)
);
CREATE UNIQUE INDEX tags_by_key ON purlin.tags (context, key, number);
