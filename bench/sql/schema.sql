-- The benchmark's tickets as a plain table, with no history, receipts or access.
CREATE SCHEMA floor;
CREATE TABLE floor.customers (id bigint PRIMARY KEY, name text NOT NULL);
CREATE TABLE floor.tickets (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    created_by bigint NOT NULL,
    title text NOT NULL,
    description text,
    status text,
    priority bigint,
    amount numeric(38, 2),
    urgent boolean,
    due timestamptz,
    customer bigint REFERENCES floor.customers
) WITH (fillfactor = 85);
CREATE INDEX ON floor.tickets (created_by, status, due);
CREATE INDEX ON floor.tickets (customer);
INSERT INTO floor.customers SELECT n, 'Customer ' || n FROM generate_series(1, :customers) n;
INSERT INTO floor.tickets (created_by, title, description, status, priority, amount, urgent, due, customer)
SELECT n % :users, 'Ticket ' || n, repeat('x', 87), (ARRAY['open', 'waiting', 'closed'])[n % 3 + 1], n % 5, n % 1000, false,
       timestamptz '2027-01-01Z' + random() * interval '1 year', n % :customers + 1
FROM generate_series(1, :tickets) n;
VACUUM ANALYZE floor.tickets, floor.customers;
