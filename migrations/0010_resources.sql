-- +goose Up

-- The words of the comments and the file names by which a resource can be found.
CREATE TABLE purlin.resource_texts (
    owner_id uuid,
    context text COLLATE "C",
    kind text COLLATE "C",
    source text COLLATE "C",
    roles text[] NOT NULL,
    words tsvector NOT NULL,
    PRIMARY KEY (owner_id, context, kind, source)
);
CREATE INDEX resource_texts_by_word ON purlin.resource_texts USING gin (words) WITH (gin_pending_list_limit = 256);
