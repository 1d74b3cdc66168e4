-- +goose Up

-- The place of each schedule. What a schedule is, the active build and the documents say.
CREATE TABLE purlin.schedules (
    key text COLLATE "C" PRIMARY KEY,
    -- The first slot that has been neither run nor dropped. It is NULL while the function is disabled.
    next_slot timestamptz,
    paused boolean NOT NULL DEFAULT false,
    last_slot timestamptz,
    last_job_id uuid
);

-- The latest count of what the operator's limits are about.
CREATE TABLE purlin.usage (
    one boolean PRIMARY KEY DEFAULT true CONSTRAINT usage_has_one_row CHECK (one),
    -- When a host last took the turn to count, and when the count that is stored began.
    claimed_at timestamptz NOT NULL DEFAULT '-infinity',
    counted_at timestamptz,
    tally json NOT NULL DEFAULT '{}'
);
INSERT INTO purlin.usage DEFAULT VALUES;
