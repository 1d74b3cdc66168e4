\set id random(1, :tickets)
SELECT * FROM floor.tickets WHERE id = :id;
