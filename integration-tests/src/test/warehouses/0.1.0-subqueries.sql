-- The tables of 0.1.0-subqueries.zip, as ReleaseWriterTest had the release make them.
CREATE TABLE s (id INT, k INT);
INSERT INTO s VALUES (1, 1), (2, 2), (3, CAST(NULL AS INT));
CREATE TABLE d (k INT, v INT);
INSERT INTO d VALUES (1, 5), (CAST(NULL AS INT), 6);

CREATE STREAMING TABLE plain AS
SELECT id FROM STREAM s WHERE EXISTS (SELECT 1 FROM STREAM d WHERE d.k = s.k);

CREATE STREAMING TABLE below (PRIMARY KEY (odd)) AS
SELECT coalesce(id % 2, 0) AS odd, sum(id) AS total FROM STREAM s
WHERE id < (SELECT max(d.v + s.id) FROM STREAM d WHERE d.k = s.k) GROUP BY coalesce(id % 2, 0);

-- The release misses the row whose k is NULL.
CREATE STREAMING TABLE alike (PRIMARY KEY (odd)) AS
SELECT coalesce(id % 2, 0) AS odd, sum(id) AS total FROM STREAM s
WHERE EXISTS (SELECT 1 FROM STREAM d WHERE d.k IS NOT DISTINCT FROM s.k) GROUP BY coalesce(id % 2, 0);
