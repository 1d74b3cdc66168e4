-- Times the COPY of the definition's latest records into the twin of their table.
\set source purlin_records.e_:id
SELECT current_setting('data_directory') || '/rows.tsv' AS file \gset
COPY (SELECT * FROM (SELECT * FROM :source ORDER BY number DESC LIMIT :rows) latest ORDER BY number) TO :'file';
\timing on
COPY twin FROM :'file';
