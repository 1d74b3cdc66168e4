-- +goose Up

-- Holds one table for each definition.
CREATE SCHEMA purlin_records;

CREATE TABLE purlin.definitions (
    id text PRIMARY KEY,
    key text NOT NULL CONSTRAINT definition_key_is_unique UNIQUE,
    document json NOT NULL
);

-- Date arithmetic for expressions: NULL, not an error, outside the years 1 to 9999.
-- +goose StatementBegin
CREATE FUNCTION purlin.add_days(day date, days numeric) RETURNS date
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN trunc(days) BETWEEN DATE '0001-01-01' - day AND DATE '9999-12-31' - day
            THEN day + trunc(greatest(least(days, 1e7), -1e7))::integer END;
-- +goose StatementEnd
