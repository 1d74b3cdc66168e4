-- +goose Up

-- The one folder, and the one bucket, that this installation keeps files in. Each holds a marker with its id.
CREATE TABLE purlin.file_stores (
    kind text PRIMARY KEY,
    id uuid NOT NULL
);

-- A content is a row of parts, each stored under its id. The row comes before the bytes, so a crash leaves nothing unknown.
CREATE TABLE purlin.file_parts (
    id uuid PRIMARY KEY,
    content_id uuid NOT NULL,
    number integer NOT NULL,
    store text NOT NULL,
    -- These are set while it counts as that part of its content.
    size bigint,
    seal bytea,
    -- Only the parts of a published content have none.
    discard_at timestamptz
);
CREATE INDEX file_parts_by_content ON purlin.file_parts (content_id, number);
CREATE INDEX file_parts_to_discard ON purlin.file_parts (discard_at) WHERE discard_at IS NOT NULL;
CREATE INDEX file_parts_by_store ON purlin.file_parts (store, id) WHERE discard_at IS NULL;

-- The store "database".
CREATE TABLE purlin.file_blocks (
    name text COLLATE "C",
    number integer,
    bytes bytea NOT NULL,
    PRIMARY KEY (name, number)
);
ALTER TABLE purlin.file_blocks ALTER bytes SET STORAGE EXTERNAL;

CREATE TABLE purlin.thumbnails (
    content_id uuid,
    size integer,
    picture bytea NOT NULL,
    PRIMARY KEY (content_id, size)
);

-- A file is listed with an owner, or else was uploaded for a field.
CREATE TABLE purlin.attachments (
    id uuid PRIMARY KEY,
    version bigint NOT NULL,
    context text COLLATE "C" NOT NULL,
    owner_id uuid,
    -- Who uploaded it for a field, until a save uses it.
    draft_of text COLLATE "C",
    name text NOT NULL,
    media_type text NOT NULL,
    roles text[] NOT NULL,
    created_at timestamptz NOT NULL,
    created_by text,
    deleted_at timestamptz,
    -- When to look whether anything still uses it.
    expires_at timestamptz,
    content_id uuid NOT NULL,
    inspection json NOT NULL,
    damaged boolean NOT NULL DEFAULT false
);
CREATE INDEX attachments_by_owner ON purlin.attachments (owner_id, created_at, id) WHERE owner_id IS NOT NULL;
CREATE INDEX attachments_by_draft ON purlin.attachments (draft_of) WHERE draft_of IS NOT NULL;
CREATE INDEX attachments_by_expiry ON purlin.attachments (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX attachments_damaged ON purlin.attachments (id) WHERE damaged;

-- A field of a record that holds a file, or shows it as an image, or did until lately.
CREATE TABLE purlin.file_uses (
    owner_id uuid,
    context text COLLATE "C",
    field_id text COLLATE "C",
    file_id uuid CONSTRAINT used_file_exists REFERENCES purlin.attachments,
    ended_at timestamptz,
    PRIMARY KEY (owner_id, context, field_id, file_id)
);
CREATE INDEX file_uses_by_file ON purlin.file_uses (file_id, context, field_id);
CREATE INDEX file_uses_by_end ON purlin.file_uses (ended_at) WHERE ended_at IS NOT NULL;

-- One attempt at a resumable upload. Its id is that of its content too.
CREATE TABLE purlin.uploads (
    id uuid PRIMARY KEY,
    actor_id text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    state text NOT NULL,
    size bigint NOT NULL,
    placement json NOT NULL,
    started_at timestamptz NOT NULL,
    expires_at timestamptz NOT NULL,
    inspection json,
    attachment_id uuid,
    failure_code text NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX uploads_by_key ON purlin.uploads (actor_id, key) WHERE state <> 'Expired';
CREATE INDEX uploads_open ON purlin.uploads (actor_id) WHERE state IN ('Uploading', 'Verifying');
CREATE INDEX uploads_by_expiry ON purlin.uploads (expires_at);

CREATE TABLE purlin.file_policy (
    version bigint NOT NULL
);
INSERT INTO purlin.file_policy VALUES (1);
