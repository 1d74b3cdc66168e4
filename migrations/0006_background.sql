-- +goose Up

-- The lists of configuration that have no table of their own, such as webhooks and schedules.
CREATE TABLE purlin.documents (
    kind text,
    key text COLLATE "C",
    document json NOT NULL,
    PRIMARY KEY (kind, key)
);

-- River holds only tickets, which say whose turn it is. What a job is, and how it stands, is here.
CREATE TABLE purlin.jobs (
    id uuid PRIMARY KEY,
    place bigint GENERATED ALWAYS AS IDENTITY,
    state text NOT NULL DEFAULT 'Queued',
    -- Only a ticket of this turn starts the job, or ends it.
    turn integer NOT NULL DEFAULT 1,
    attempt integer NOT NULL DEFAULT 0,
    max_attempts integer NOT NULL,
    kind text NOT NULL,
    name text COLLATE "C" NOT NULL,
    -- Jobs of one lane run no more than width at a time or, with 0, one after another in order.
    lane text COLLATE "C",
    width integer NOT NULL,
    -- No index holds the state itself, so that a job with no lane changes without touching any.
    lane_state text GENERATED ALWAYS AS (CASE WHEN lane IS NOT NULL AND finished_at IS NULL THEN state END) STORED,
    created_at timestamptz NOT NULL DEFAULT now(),
    run_at timestamptz NOT NULL,
    began_at timestamptz,
    finished_at timestamptz,
    failure_code text NOT NULL DEFAULT '',
    progress json,
    terms json NOT NULL,
    arguments bytea NOT NULL,
    CONSTRAINT job_is_finished_once CHECK ((finished_at IS NULL) = (state IN ('Queued', 'Waiting', 'Running')))
) WITH (fillfactor = 45);
CREATE INDEX jobs_by_name ON purlin.jobs (name, created_at, id);
CREATE INDEX jobs_in_lane ON purlin.jobs (lane, lane_state, place) WHERE lane_state IS NOT NULL;
CREATE INDEX jobs_by_age ON purlin.jobs (created_at, id);

-- The hosts that work jobs. One that stays silent loses them.
CREATE TABLE purlin.hosts (
    id text PRIMARY KEY,
    alive_until timestamptz NOT NULL
);

-- Ids are in the order of time. Every call leaves a row, so it has few indexes.
CREATE TABLE purlin.runs (
    id uuid PRIMARY KEY,
    started_at timestamptz NOT NULL,
    microseconds bigint NOT NULL,
    attempt bigint NOT NULL,
    correlation_id uuid NOT NULL,
    build_id uuid,
    job_id uuid,
    kind text NOT NULL,
    name text NOT NULL,
    source text NOT NULL,
    actor_id text NOT NULL,
    on_behalf_of_id text NOT NULL,
    failure_code text NOT NULL,
    notes json
);
CREATE INDEX runs_that_failed ON purlin.runs (id) WHERE failure_code <> '';
CREATE INDEX runs_by_job ON purlin.runs (job_id) WHERE job_id IS NOT NULL;

-- How far into the change log each trigger and webhook has been given its deliveries.
CREATE TABLE purlin.subscriptions (
    name text COLLATE "C" PRIMARY KEY,
    cursor bigint NOT NULL
);

-- How far the outside readers of the feed have acknowledged it.
CREATE TABLE purlin.consumers (
    user_id text COLLATE "C",
    name text COLLATE "C",
    cursor bigint NOT NULL,
    updated_at timestamptz NOT NULL,
    PRIMARY KEY (user_id, name)
);
