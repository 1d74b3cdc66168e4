-- +goose Up

CREATE TABLE purlin.settings (
    document json NOT NULL
);
CREATE UNIQUE INDEX settings_have_one_row ON purlin.settings ((true));
INSERT INTO purlin.settings VALUES ('{}');

CREATE TABLE purlin.variables (
    key text PRIMARY KEY,
    value text NOT NULL
);

-- The state in which the last apply left each item that came from files. An item that differs
-- from it was edited on the host.
CREATE TABLE purlin.applied (
    item text PRIMARY KEY,
    digest text NOT NULL
);
