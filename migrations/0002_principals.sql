-- +goose Up

CREATE TABLE purlin.roles (
    id text COLLATE "C" PRIMARY KEY,
    version bigint NOT NULL DEFAULT 1,
    name text NOT NULL,
    permissions text[] NOT NULL DEFAULT '{}'
);
INSERT INTO purlin.roles (id, name) VALUES
    ('owner', 'Owner'), ('admin', 'Administrator'), ('configurator', 'Configurator'), ('everyone', 'Everyone');

CREATE TABLE purlin.users (
    id text COLLATE "C" CONSTRAINT user_id_is_unique PRIMARY KEY,
    version bigint NOT NULL DEFAULT 1,
    user_name text NOT NULL,
    email text,
    password_hash text,
    blocked boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL,
    CONSTRAINT system_id_is_reserved CHECK (id <> 'system')
);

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
CREATE INDEX user_roles_by_role ON purlin.user_roles (role_id);

CREATE TABLE purlin.sessions (
    token_hash text COLLATE "C" PRIMARY KEY,
    user_id text COLLATE "C" NOT NULL REFERENCES purlin.users,
    expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_by_user ON purlin.sessions (user_id);
