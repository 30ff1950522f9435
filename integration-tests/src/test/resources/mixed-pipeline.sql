-- The pipeline of MixedFaultTest. Each redeploy raises @{version}.
CREATE OR REFRESH STREAMING TABLE orders AS SELECT * FROM @{pulsar};

CREATE OR REFRESH STREAMING TABLE totals AS SELECT k, count(*) AS n, sum(id) AS ids FROM STREAM orders GROUP BY k;

CREATE OR REFRESH STREAMING TABLE versions;
CREATE FLOW changes AS AUTO CDC INTO versions FROM STREAM orders KEYS (k) SEQUENCE BY id COLUMNS k, v
STORED AS SCD TYPE 2;

CREATE OR REFRESH STREAMING TABLE events (CONSTRAINT version@{version} EXPECT (id > 0));
CREATE FLOW from_kafka AS INSERT INTO events BY NAME SELECT id, k, v FROM @{kafka};
CREATE FLOW from_mns AS INSERT INTO events BY NAME SELECT id, k, v FROM @{mns};
CREATE FLOW from_files AS INSERT INTO events BY NAME SELECT id, k, v FROM @{files};

CREATE OR REFRESH STREAMING TABLE copies AS
SELECT id, k, v FROM STREAM events WITH (SKIPCHANGECOMMITS) WHERE id > -@{version};

CREATE OR REFRESH STREAMING TABLE windows ON LATE ROW QUARANTINE AS
SELECT unix_seconds(window.start) AS second, count(*) AS n, sum(id) AS ids
FROM @{times} WATERMARK ts DELAY OF INTERVAL 5 SECONDS GROUP BY window(ts, '10 seconds');

CREATE OR REFRESH MATERIALIZED VIEW report AS
SELECT k, count(*) AS n, sum(id) AS ids FROM events WHERE id > -@{version} GROUP BY k;
