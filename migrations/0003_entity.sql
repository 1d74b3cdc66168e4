-- +goose Up

-- Holds one table for each definition.
CREATE SCHEMA purlin_records;

CREATE TABLE purlin.definitions (
    id text PRIMARY KEY,
    document json NOT NULL
);

-- Removed fields and definitions. Their columns and tables stay until they are purged. The row
-- stays for good, so that no new field takes the id and with it the history.
CREATE TABLE purlin.removed (
    definition_id text,
    -- Both are empty for a definition. table_id is the field that holds a removed cell.
    field_id text,
    table_id text NOT NULL,
    removed_at timestamptz NOT NULL,
    declaration json,
    PRIMARY KEY (definition_id, field_id)
);

-- The last number of each series, by year. A series that never starts again has the year 0.
CREATE TABLE purlin.series (
    field text,
    year integer,
    last bigint NOT NULL,
    PRIMARY KEY (field, year)
);

-- Letters and their case by Unicode, whatever the database's own locale.
-- +goose StatementBegin
DO $$ BEGIN
    IF EXISTS (SELECT FROM pg_collation WHERE collname = 'und-x-icu') THEN
        CREATE COLLATION purlin.letters (provider = icu, locale = 'und');
    ELSE
        CREATE COLLATION purlin.letters (locale = 'C.UTF-8');
    END IF;
END $$;
-- +goose StatementEnd

-- The words of a text, without case or accents. The cost keeps the planner from computing them
-- where an index would do.
-- +goose StatementBegin
CREATE FUNCTION purlin.words(content text) RETURNS tsvector
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE COST 5000 AS $$
BEGIN
    IF octet_length(content) = char_length(content) THEN
        content := regexp_replace(lower(content COLLATE "C"), '[^a-z0-9]+', ' ', 'g');
    ELSE
        -- To normalise a run of accents takes the square of its length. Latin, Han and Hangul letters end a run.
        IF octet_length(content) > 500 THEN
            content := regexp_replace(content COLLATE "C", '[^\u0001-\u02ff\u3100-\u9fff\uac00-\ud7a3]{251}', '\& ', 'g');
        END IF;
        content := lower(normalize(content, NFKD) COLLATE purlin.letters);
        content := normalize(regexp_replace(content COLLATE "C", '[\u0300-\u036f]', '', 'g'), NFC);
        content := replace(replace(replace(translate(content, 'øłđħıς', 'oldhiσ'), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe');
        content := regexp_replace(content COLLATE purlin.letters, '[^[:alnum:]]+', ' ', 'g');
    END IF;
    IF octet_length(content) <= 2000 THEN
        RETURN array_to_tsvector(array_remove(string_to_array(content, ' '), ''));
    END IF;
    -- A tsvector holds words of 2 KiB, and 1 MiB of distinct words. No search is longer than 500 bytes.
    RETURN array_to_tsvector(ARRAY(
        SELECT word FROM (
            SELECT left(whole, 500) AS word, sum(octet_length(left(whole, 500))) OVER (ORDER BY min(place)) AS bytes
            FROM unnest(string_to_array(content COLLATE "C", ' ')) WITH ORDINALITY AS found (whole, place)
            WHERE whole <> '' GROUP BY 1) distinct_words
        WHERE bytes <= 1040000));
END $$;
-- +goose StatementEnd

-- Matches a text that has a word starting with each word of this one.
CREATE FUNCTION purlin.prefixes(content text) RETURNS tsquery
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN (SELECT string_agg(quote_literal(word) || ':*', ' & ') FROM unnest(tsvector_to_array(purlin.words(content))) word)::tsquery;

-- Date arithmetic for expressions: NULL, not an error, outside the years 1 to 9999.
-- +goose StatementBegin
CREATE FUNCTION purlin.add_days(day date, days numeric) RETURNS date
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN trunc(days) BETWEEN DATE '0001-01-01' - day AND DATE '9999-12-31' - day
            THEN day + trunc(greatest(least(days, 1e7), -1e7))::integer END;
-- +goose StatementEnd

CREATE FUNCTION purlin.add_time(instant timestamptz, span interval) RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT t FROM (SELECT instant + span) shifted (t) WHERE t >= '0001-01-01 00:00Z' AND t < '10000-01-01 00:00Z');

-- Who holds a Responsibility of a record, and who did. "Now" differs a little between hosts, so what
-- has begun or was closed is marked as such, and no clock decides it.
CREATE TABLE purlin.assignments (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- The ids of the definition and the field, with a space between them.
    field text COLLATE "C" NOT NULL,
    owner_id uuid NOT NULL,
    number bigint NOT NULL,
    -- The greatest version among a record's assignments is the version of them all.
    version bigint NOT NULL,
    subject text COLLATE "C" NOT NULL,
    user_id text COLLATE "C" GENERATED ALWAYS AS (CASE WHEN starts_with(subject, 'u:') THEN substr(subject, 3) END) STORED,
    group_id text COLLATE "C" GENERATED ALWAYS AS (CASE WHEN starts_with(subject, 'g:') THEN substr(subject, 3) END) STORED,
    effective_from timestamptz NOT NULL,
    effective_to timestamptz,
    begun boolean NOT NULL,
    closed boolean NOT NULL,
    assigned_by text NOT NULL,
    reason text NOT NULL,
    CONSTRAINT assigned_user_exists FOREIGN KEY (user_id) REFERENCES purlin.users,
    CONSTRAINT assigned_group_exists FOREIGN KEY (group_id) REFERENCES purlin.groups
);
CREATE INDEX assignments_by_owner ON purlin.assignments (owner_id, field, closed);
CREATE INDEX assignments_by_subject ON purlin.assignments (field, subject, number) INCLUDE (begun, effective_from, effective_to) WHERE NOT closed;
CREATE INDEX assignments_by_end ON purlin.assignments (effective_to) WHERE NOT closed AND effective_to IS NOT NULL;
