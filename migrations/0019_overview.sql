-- +goose Up

-- What all hosts together answered in each minute, and the longest backlog of jobs that one of them saw in it.
CREATE TABLE purlin.minutes (
    minute timestamptz PRIMARY KEY,
    answered bigint NOT NULL,
    refused bigint NOT NULL,
    failed bigint NOT NULL,
    backlog bigint NOT NULL
) WITH (fillfactor = 70);
