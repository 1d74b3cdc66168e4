-- Makes a table with the columns, indexes and foreign keys of the definition :id.
\set source purlin_records.e_:id
CREATE TABLE twin (LIKE :source INCLUDING ALL);
SELECT 'ALTER TABLE twin ADD ' || pg_get_constraintdef(oid)
FROM pg_constraint WHERE conrelid = :'source'::regclass AND contype = 'f' \gexec
