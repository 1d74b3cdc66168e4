\set n random(1, 1000000)
\set owner :n % :users
\set customer random(1, :customers)
INSERT INTO floor.tickets (created_by, title, description, status, priority, amount, urgent, due, customer)
VALUES (:owner, 'New', repeat('x', 87), 'open', :n, 12.25, true, timestamptz '2027-01-01Z' + random() * interval '1 year', :customer)
RETURNING *;
