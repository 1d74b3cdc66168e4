-- +goose Up

CREATE TABLE purlin.roles (
    id text COLLATE "C" PRIMARY KEY,
    version bigint NOT NULL DEFAULT 1,
    name text NOT NULL,
    permissions text[] NOT NULL DEFAULT '{}',
    extended_data jsonb NOT NULL DEFAULT '{}'
);
INSERT INTO purlin.roles (id, name) VALUES
    ('owner', 'Owner'), ('admin', 'Administrator'), ('configurator', 'Configurator'), ('everyone', 'Everyone');

-- The row of a deleted user or group stays, so that nobody inherits what its id was given.
CREATE TABLE purlin.users (
    id text COLLATE "C" PRIMARY KEY,
    version bigint NOT NULL DEFAULT 0,
    kind text NOT NULL,
    user_name text NOT NULL DEFAULT '',
    display_name text NOT NULL DEFAULT '',
    email text,
    password_hash text,
    issuer text COLLATE "C",
    subject text COLLATE "C",
    blocked boolean NOT NULL DEFAULT false,
    extended_data jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL,
    deleted_at timestamptz,
    CONSTRAINT system_id_is_reserved CHECK (lower(id) <> 'system'),
    CONSTRAINT one_way_to_sign_in CHECK (num_nonnulls(password_hash, subject) <= (kind = 'Person' AND deleted_at IS NULL)::integer)
);
CREATE UNIQUE INDEX identity_has_one_user ON purlin.users (issuer, subject) WHERE subject IS NOT NULL;

-- User names and addresses in their folded form. They share one space, as both sign in.
CREATE TABLE purlin.logins (
    login text COLLATE "C" PRIMARY KEY,
    user_id text COLLATE "C" NOT NULL REFERENCES purlin.users
);
CREATE INDEX logins_by_user ON purlin.logins (user_id);

CREATE TABLE purlin.user_roles (
    user_id text COLLATE "C" REFERENCES purlin.users,
    role_id text COLLATE "C" REFERENCES purlin.roles,
    PRIMARY KEY (user_id, role_id)
);
CREATE INDEX user_roles_by_role ON purlin.user_roles (role_id, user_id);

CREATE TABLE purlin.groups (
    id text COLLATE "C" PRIMARY KEY,
    version bigint NOT NULL DEFAULT 0,
    name text NOT NULL DEFAULT '',
    extended_data jsonb NOT NULL DEFAULT '{}',
    deleted_at timestamptz
);

CREATE TABLE purlin.user_groups (
    user_id text COLLATE "C" REFERENCES purlin.users,
    group_id text COLLATE "C" REFERENCES purlin.groups,
    PRIMARY KEY (user_id, group_id)
);
CREATE INDEX user_groups_by_group ON purlin.user_groups (group_id, user_id);

-- The sessions of people, and the API keys of service users.
CREATE TABLE purlin.tokens (
    id uuid PRIMARY KEY,
    hash bytea NOT NULL UNIQUE,
    user_id text COLLATE "C" NOT NULL REFERENCES purlin.users,
    name text NOT NULL,
    address text NOT NULL,
    created_at timestamptz NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX tokens_by_user ON purlin.tokens (user_id, id);
CREATE INDEX tokens_by_expiry ON purlin.tokens (expires_at);

-- Wrong passwords, as a debt of time under a keyed hash of who tried. A crash may forgive them.
CREATE UNLOGGED TABLE purlin.sign_in_debts (
    id uuid PRIMARY KEY,
    paid_at timestamptz NOT NULL
);

CREATE TABLE purlin.identity_providers (
    key text PRIMARY KEY,
    document json NOT NULL
);

-- A retired secret has no value.
CREATE TABLE purlin.secrets (
    folded_key text COLLATE "C" PRIMARY KEY,
    key text NOT NULL,
    version bigint NOT NULL,
    state text NOT NULL,
    description text NOT NULL,
    updated_at timestamptz NOT NULL,
    updated_by text NOT NULL,
    sealed bytea,
    CONSTRAINT only_retired_is_empty CHECK ((sealed IS NULL) = (state = 'Retired'))
);
