-- The tables of 0.2.0.zip, as ReleaseWriterTest had the release make them.
SET 'inlet.dialect' = 'databricks';
SET 'table.local-time-zone' = 'Asia/Tokyo';

CREATE TABLE changes (id INT, v STRING, op STRING, seq INT, ts TIMESTAMP);
INSERT INTO changes VALUES
  (1, 'a', 'set', 10, TIMESTAMP '2026-01-01 00:00:10'), (1, 'c', 'set', 30, TIMESTAMP '2026-01-01 00:01:10'),
  (2, 'x', 'set', 10, TIMESTAMP '2026-01-01 00:01:20'), (2, '', 'delete', 40, TIMESTAMP '2026-01-01 00:01:30');

CREATE STREAMING TABLE latest FLOW AUTO CDC FROM STREAM(changes) KEYS (id)
APPLY AS DELETE WHEN op = 'delete' SEQUENCE BY seq COLUMNS id, v;

CREATE STREAMING TABLE versions FLOW AUTO CDC FROM STREAM(changes) KEYS (id)
APPLY AS DELETE WHEN op = 'delete' SEQUENCE BY seq COLUMNS id, v STORED AS SCD TYPE 2;

CREATE VIEW quarters AS SELECT id, v, seq / 4 AS quarter FROM STREAM changes;
CREATE STREAMING TABLE totals AS
SELECT id, sum(quarter) AS total, max_by(v, quarter) AS newest, size(collect_set(v)) AS kinds FROM quarters GROUP BY id;

CREATE STREAMING TABLE windows ON LATE ROW QUARANTINE AS
SELECT date_format(window.start, 'HH:mm') AS start, sum(seq) AS total
FROM STREAM changes WATERMARK ts DELAY OF INTERVAL 1 SECOND GROUP BY window(ts, '1 minute');

CREATE MATERIALIZED VIEW report AS SELECT id, count(*) AS n FROM changes GROUP BY id;

CREATE STREAMING TABLE files AS SELECT * FROM STREAM read_files('@{dir}/json', format => 'json');

-- A later run's topic is a new one, which is read from its start.
CREATE STREAMING TABLE kafka AS SELECT n FROM STREAM read_kafka(bootstrapServers => '@{kafka}',
  subscribe => 'numbers', startingOffsets => 'earliest', failOnDataLoss => false, schema => 'auto');

CREATE STREAMING TABLE merged (row_id BIGINT GENERATED ALWAYS AS IDENTITY, n BIGINT);
CREATE FLOW live AS INSERT INTO merged BY NAME SELECT n FROM STREAM files;
CREATE FLOW backfill AS INSERT ONCE INTO merged BY NAME SELECT 100 AS n;
CREATE FLOW retired AS INSERT INTO merged BY NAME SELECT seq AS n FROM STREAM changes WHERE id = 1;
DROP FLOW retired;

CREATE STREAMING TABLE altered AS SELECT n FROM STREAM files;
ALTER TABLE altered RENAME COLUMN n TO m;

-- The message 2 goes to the quarantine, and its replay is killed. So is the renaming of the next table.
CREATE STREAMING TABLE replayed AS SELECT n + 0 * (1 DIV (n - 2)) AS n
FROM STREAM read_files('@{dir}/json', format => 'json', schema => 'n BIGINT', on_error => 'quarantine');
CREATE OR REFRESH STREAMING TABLE replayed AS SELECT n
FROM STREAM read_files('@{dir}/json', format => 'json', schema => 'n BIGINT', on_error => 'quarantine');

CREATE STREAMING TABLE old_name AS SELECT n FROM STREAM files;
