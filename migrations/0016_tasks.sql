-- +goose Up

-- It gives a task its number, and its place among those that entered a queue.
CREATE SEQUENCE purlin.task_numbers;

-- Definitions, queues and workers are documents of the configuration. An empty text stands for none.
CREATE TABLE purlin.tasks (
    id uuid PRIMARY KEY,
    version bigint NOT NULL,
    number bigint NOT NULL,
    priority bigint NOT NULL,
    sub_priority bigint NOT NULL,
    rank bigint NOT NULL,
    manual_rank bigint NOT NULL,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    state_since timestamptz NOT NULL,
    entered_at timestamptz,
    due_at timestamptz,
    postponed_until timestamptz,
    finished_at timestamptz,
    context_id uuid,
    postponements integer NOT NULL,
    due_told boolean NOT NULL,
    definition text COLLATE "C" NOT NULL,
    state text COLLATE "C" NOT NULL,
    queue text COLLATE "C" NOT NULL,
    queue_order text COLLATE "C" NOT NULL,
    created_by text COLLATE "C" NOT NULL,
    owner text COLLATE "C" NOT NULL,
    responsible text COLLATE "C" NOT NULL,
    performer text COLLATE "C" NOT NULL,
    blocked_by text COLLATE "C" NOT NULL,
    -- The worker who gave it up last, to whom it is not assigned automatically.
    declined_by text COLLATE "C" NOT NULL,
    -- The ids of definitions: that of the record that it is about, and the forms of the Parts that it has.
    context text COLLATE "C" NOT NULL,
    input_form text COLLATE "C" NOT NULL,
    working_form text COLLATE "C" NOT NULL,
    subject text NOT NULL,
    description text NOT NULL,
    why_key text NOT NULL,
    why_name text NOT NULL,
    comment text NOT NULL,
    source_key text COLLATE "C" NOT NULL,
    source_digest text NOT NULL,
    -- Everything by which someone may come to see it.
    audience text[] COLLATE "C" NOT NULL,

    -- A queue's order is that of these two, and then of rank. So one index serves every order.
    first_key bigint NOT NULL GENERATED ALWAYS AS (CASE queue_order
        WHEN 'Priority' THEN ~priority
        WHEN 'DueAt' THEN COALESCE((extract(epoch FROM due_at - '1970-01-01 00:00Z') * 1000000)::bigint, 9223372036854775807)
        WHEN 'Manual' THEN manual_rank
        ELSE 0 END) STORED,
    second_key bigint NOT NULL GENERATED ALWAYS AS (CASE queue_order WHEN 'Priority' THEN ~sub_priority ELSE 0 END) STORED,
    wake_at timestamptz GENERATED ALWAYS AS (CASE WHEN finished_at IS NULL THEN least(postponed_until, CASE WHEN NOT due_told THEN due_at END) END) STORED,

    CONSTRAINT direct_work_is_performed_by_its_responsible CHECK (queue <> '' OR performer <> '' AND performer = responsible),
    CONSTRAINT running_work_has_a_performer CHECK (performer <> '' OR state NOT IN ('InProgress', 'Paused', 'Postponed')),
    CONSTRAINT postponed_work_has_a_return CHECK ((state = 'Postponed') = (postponed_until IS NOT NULL)),
    CONSTRAINT finished_work_has_an_end CHECK ((state IN ('Completed', 'Cancelled')) = (finished_at IS NOT NULL))
);
CREATE INDEX tasks_by_number ON purlin.tasks (number);
CREATE INDEX tasks_by_audience ON purlin.tasks USING gin (audience);
CREATE INDEX tasks_waiting ON purlin.tasks (queue, first_key, second_key, rank) WHERE state = 'Idle' AND performer = '';
CREATE INDEX tasks_in_queue ON purlin.tasks (queue, first_key, second_key, rank) WHERE finished_at IS NULL AND queue <> '';
CREATE INDEX tasks_by_performer ON purlin.tasks (performer) WHERE finished_at IS NULL AND performer <> '';
CREATE INDEX tasks_by_context ON purlin.tasks (context_id) WHERE context_id IS NOT NULL;
CREATE INDEX tasks_to_wake ON purlin.tasks (wake_at) WHERE wake_at IS NOT NULL;
CREATE UNIQUE INDEX source_has_one_task ON purlin.tasks (source_key, definition) WHERE source_key <> '';

-- The worker to whom a queue last assigned a task by itself.
CREATE TABLE purlin.task_turns (
    queue text COLLATE "C" PRIMARY KEY,
    worker text COLLATE "C" NOT NULL
);
