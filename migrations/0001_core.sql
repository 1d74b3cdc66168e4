-- +goose Up

-- One row, which every request reads to learn whether what its host remembers still holds.
CREATE TABLE purlin.state (
    config_version bigint NOT NULL,
    last_revocation bigint NOT NULL,
    -- Set in a restored copy, whose hosts do no background work.
    paused boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX state_has_one_row ON purlin.state ((true));
INSERT INTO purlin.state VALUES (1, 0);

-- Numbered without gaps, so that a host can tell when it has missed some.
CREATE TABLE purlin.revocations (
    id bigint PRIMARY KEY,
    subject text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Keys of the installation, each sealed under the master key.
CREATE TABLE purlin.keys (
    name text PRIMARY KEY,
    sealed bytea NOT NULL
);

-- A row is a receipt once it has a result, and until then a claim by an orchestrating operation.
CREATE TABLE purlin.journal (
    id uuid PRIMARY KEY,
    fingerprint uuid NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    result bytea,
    claim_id uuid,
    attempt bigint,
    lease_until timestamptz,
    -- Set for a stored read, a claim, and any other entry that by itself stands for no change.
    inert boolean NOT NULL DEFAULT false,
    CONSTRAINT journal_receipt_or_claim CHECK ((result IS NULL) = (attempt IS NOT NULL))
);
CREATE INDEX journal_by_age ON purlin.journal (created_at);
CREATE INDEX journal_by_claim ON purlin.journal (claim_id) WHERE claim_id IS NOT NULL;

CREATE TABLE purlin.changes (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL,
    version bigint NOT NULL,
    record_id uuid,
    correlation_id uuid NOT NULL,
    -- How many triggers led to it, and whether it is kept from starting any.
    depth smallint NOT NULL DEFAULT 0,
    quiet boolean NOT NULL DEFAULT false,
    kind text NOT NULL,
    context text NOT NULL,
    actor_id text NOT NULL,
    on_behalf_of_id text NOT NULL,
    source text NOT NULL,
    function text NOT NULL,
    reason text NOT NULL,
    detail json NOT NULL,
    -- What decided who may see the resource, if the change may have altered that.
    before json
);
CREATE INDEX changes_by_record ON purlin.changes (record_id, version) WHERE record_id IS NOT NULL;
-- The audit trail is every entry that is not of a record.
CREATE INDEX audit_by_id ON purlin.changes (id) WHERE record_id IS NULL;
CREATE INDEX audit_by_context ON purlin.changes (context, id) WHERE record_id IS NULL;
CREATE INDEX audit_by_kind ON purlin.changes (kind, id) WHERE record_id IS NULL;
