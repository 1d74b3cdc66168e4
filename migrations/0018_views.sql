-- +goose Up

CREATE TABLE purlin.views (
    id uuid PRIMARY KEY,
    definition_id text NOT NULL,
    -- Empty for a view that is shared.
    owner_id text COLLATE "C" NOT NULL,
    name text NOT NULL,
    -- The name, folded.
    key text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    query json NOT NULL,
    CONSTRAINT view_name_is_unique UNIQUE (definition_id, owner_id, key)
);
