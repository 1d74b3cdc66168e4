\set owner random(0, :users - 1)
SELECT * FROM floor.tickets WHERE created_by = :owner AND status = 'open' ORDER BY due DESC LIMIT 50;
