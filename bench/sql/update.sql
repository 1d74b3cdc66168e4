\set id random(1, :tickets)
\set n random(1, 1000000)
UPDATE floor.tickets SET priority = :n, amount = 7.75, updated_at = now() WHERE id = :id RETURNING *;
