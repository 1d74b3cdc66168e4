-- +goose Up

-- A board is a definition, and its items are that one's records. "board" is its id.

-- It gives the ranks at the end of a status, and the versions of ContextChanged.
CREATE SEQUENCE purlin.board_ranks;

-- The items of a status are the sum over its stripes. Each session writes one, so commits do not wait for each other.
CREATE TABLE purlin.board_counts (
    board text COLLATE "C",
    status text COLLATE "C",
    stripe integer,
    items bigint NOT NULL,
    PRIMARY KEY (board, status, stripe)
) WITH (fillfactor = 30);

CREATE TABLE purlin.board_links (
    id bigint GENERATED ALWAYS AS IDENTITY,
    from_id uuid,
    from_board text COLLATE "C",
    relation text COLLATE "C",
    to_id uuid,
    to_board text COLLATE "C",
    created_at timestamptz NOT NULL,
    created_by text NOT NULL,
    PRIMARY KEY (from_id, from_board, relation, to_id, to_board),
    CONSTRAINT link_joins_two_items CHECK ((from_id, from_board) <> (to_id, to_board))
);
CREATE INDEX board_links_incoming ON purlin.board_links (to_id);

CREATE TABLE purlin.board_cycles (
    board text COLLATE "C",
    key text COLLATE "C",
    place bigint GENERATED ALWAYS AS IDENTITY,
    version bigint NOT NULL,
    state text NOT NULL,
    display_name text NOT NULL,
    goal text NOT NULL,
    starts_at timestamptz,
    ends_at timestamptz,
    CONSTRAINT cycle_key_is_unique PRIMARY KEY (board, key)
);
CREATE UNIQUE INDEX one_cycle_is_active ON purlin.board_cycles (board) WHERE state = 'Active';

CREATE TABLE purlin.board_sources (
    board text COLLATE "C",
    key text COLLATE "C",
    item_id uuid NOT NULL,
    -- That of the content which was last imported under the key.
    digest bytea NOT NULL,
    PRIMARY KEY (key, board)
);
CREATE UNIQUE INDEX board_sources_by_item ON purlin.board_sources (item_id, board);
