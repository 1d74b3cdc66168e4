-- +goose Up

CREATE TABLE purlin.comments (
    id text COLLATE "C" PRIMARY KEY,
    version bigint NOT NULL,
    context text COLLATE "C" NOT NULL,
    owner_id uuid NOT NULL,
    roles text[] NOT NULL,
    created_at timestamptz NOT NULL,
    created_by text NOT NULL,
    edited_at timestamptz,
    edited_by text NOT NULL,
    deleted_at timestamptz,
    deleted_by text NOT NULL,
    -- The start of the plain text, which is all that a quote shows.
    excerpt text NOT NULL,
    quoted_id text NOT NULL,
    relations jsonb NOT NULL,
    file_ids uuid[] NOT NULL,
    markdown text NOT NULL,
    CONSTRAINT tombstone_is_empty CHECK (deleted_at IS NULL OR markdown = '' AND excerpt = '')
);
CREATE INDEX comments_by_owner ON purlin.comments (owner_id, context, created_at, id);

-- Every id that a reconciliation has named, for good. A primary's own row binds it to the comment that stands for it.
CREATE TABLE purlin.comment_identities (
    id text COLLATE "C" PRIMARY KEY,
    primary_id text COLLATE "C" NOT NULL,
    effective_id text COLLATE "C",
    CONSTRAINT only_a_primary_is_bound CHECK ((id = primary_id) = (effective_id IS NOT NULL))
);

-- The events about a resource, for its activity. No save has the version 0.
CREATE INDEX changes_by_time ON purlin.changes (record_id, at, id) WHERE record_id IS NOT NULL AND version = 0;
