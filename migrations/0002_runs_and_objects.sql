-- Format 2: comparisons are runs, one table names the objects that an entry uses, and results have tables.
-- The entries that are here already keep their hashes: workspace/format1.go turns their rows back before hashing them.

DROP VIEW comparisons;
DROP VIEW memberships;
DROP VIEW terms;
DROP VIEW phi;
DROP VIEW runs;
DROP VIEW attributes;
DROP VIEW nodes;
DROP VIEW versions;
DROP VIEW object_uses;

-- The format that an entry was first written in, or NULL for format 1.
ALTER TABLE events ADD COLUMN format INTEGER;

-- The role says which network a run fitted. In format 1 it was the first.
DROP INDEX further_inputs;
UPDATE inputs SET role = 'covariate'
WHERE role = 'network' AND position > 0 AND entry IN (SELECT entry FROM run_records UNION ALL SELECT entry FROM outcome_records);

-- Finds the run that brought another up to date.
CREATE INDEX replacements ON inputs (id) WHERE role = 'replaces';

-- The only place where an entry names an object. A version has 'ids', 'edges', 'weights', and 'levels:NAME' and
-- 'codes:NAME' for each attribute. A run has 'result', 'arrays', 'table:NAME', 'levels:block', and 'codes:block' or
-- 'characters:block', which has a character for each node: the one whose code point is 48 more than the node's code.
-- A version with times or layers also has a log of events, 'log:*', and its own part of that, 'events:*'. A slice has those in
-- place of 'edges' and 'weights'.
CREATE TABLE object_uses (
    entry INTEGER NOT NULL,
    name  TEXT NOT NULL,
    hash  TEXT NOT NULL,
    PRIMARY KEY (entry, name)
) WITHOUT ROWID;

INSERT INTO object_uses (entry, name, hash)
SELECT entry, name, hash FROM (
    SELECT entry, 'ids' AS name, ids_object AS hash FROM version_records
    UNION ALL SELECT entry, 'edges', edges_object FROM version_records
    UNION ALL SELECT entry, 'weights', weights_object FROM version_records
    UNION ALL SELECT entry, 'levels:' || name, levels_object FROM attribute_records
    UNION ALL SELECT entry, 'codes:' || name, codes_object FROM attribute_records
    UNION ALL SELECT entry, 'result', result_object FROM outcome_records
    UNION ALL SELECT entry, 'levels:block', levels_object FROM outcome_records
    UNION ALL SELECT entry, 'codes:block', codes_object FROM outcome_records
    UNION ALL SELECT entry, 'result', result_object FROM comparison_records
) WHERE hash IS NOT NULL;

-- Each table that changes is set aside, made anew and filled again.

CREATE TABLE format1_versions AS
SELECT entry, id, name, hash, attributes_hash, nodes, edges, directed, receipt FROM version_records;
DROP TABLE version_records;
CREATE TABLE version_records (
    entry           INTEGER PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE,
    name            TEXT NOT NULL, -- where it was made; see log.network
    hash            TEXT NOT NULL, -- of the ids, edges and direction
    attributes_hash TEXT NOT NULL,
    nodes           INTEGER NOT NULL,
    edges           INTEGER NOT NULL,
    directed        INTEGER NOT NULL,
    receipt         TEXT,
    events          INTEGER,       -- how many add up to the edges; NULL without times and layers
    events_hash     TEXT,
    weighted        INTEGER        -- NULL where the object 'weights' tells
);
INSERT INTO version_records (entry, id, name, hash, attributes_hash, nodes, edges, directed, receipt)
SELECT entry, id, name, hash, attributes_hash, nodes, edges, directed, receipt FROM format1_versions;
DROP TABLE format1_versions;

CREATE TABLE format1_attributes AS SELECT entry, name, type FROM attribute_records;
DROP TABLE attribute_records;
CREATE TABLE attribute_records (
    entry INTEGER NOT NULL,
    name  TEXT NOT NULL,
    type  TEXT NOT NULL,
    PRIMARY KEY (entry, name)
) WITHOUT ROWID;
INSERT INTO attribute_records (entry, name, type) SELECT entry, name, type FROM format1_attributes;
DROP TABLE format1_attributes;

CREATE TABLE format1_runs AS
SELECT entry, id, model, algorithm, version, label, seed, started, options FROM run_records;
DROP TABLE run_records;
CREATE TABLE run_records (
    entry     INTEGER PRIMARY KEY,
    id        TEXT NOT NULL UNIQUE,
    model     TEXT NOT NULL, -- or the kind of comparison
    algorithm INTEGER NOT NULL,
    version   TEXT,          -- of the network that is fitted; NULL for a comparison
    label     TEXT NOT NULL,
    seed      INTEGER NOT NULL,
    started   TEXT NOT NULL,
    options   TEXT NOT NULL
);
CREATE INDEX runs_by_label ON run_records (label);
CREATE INDEX comparison_runs ON run_records (entry) WHERE version IS NULL;
INSERT INTO run_records (entry, id, model, algorithm, version, label, seed, started, options)
SELECT entry, id, model, algorithm, version, label, seed, started, options FROM format1_runs
UNION ALL
SELECT entry, c.id, c.kind, 1, NULL, '', coalesce(json_extract(c.options, '$.seed'), 0), e.time, c.options
FROM comparison_records c LEFT JOIN events e USING (entry);
DROP TABLE format1_runs;

CREATE TABLE format1_outcomes AS
SELECT entry, run, status, seconds, test_seconds, headline, warnings, figures FROM outcome_records;
DROP TABLE outcome_records;
CREATE TABLE outcome_records (
    entry         INTEGER PRIMARY KEY,
    run           TEXT NOT NULL UNIQUE,
    status        TEXT NOT NULL,
    seconds       REAL,          -- NULL for a comparison of format 1
    test_seconds  REAL NOT NULL, -- spent after the fit, testing its result against chance
    headline      TEXT NOT NULL, -- the result in a few words, or why there is none
    warnings      TEXT NOT NULL, -- a JSON list of texts
    figures       TEXT NOT NULL, -- the result's numbers outside lists, by dotted path
    warning_codes TEXT,          -- a JSON list with the code of each warning; NULL in format 1
    anonymous_warnings TEXT      -- the texts again, without what names a node; NULL in format 1
);
INSERT INTO outcome_records (entry, run, status, seconds, test_seconds, headline, warnings, figures)
SELECT entry, run, status, seconds, test_seconds, headline, warnings, figures FROM format1_outcomes
UNION ALL
SELECT entry, id, 'done', NULL, 0.0, '', warnings, '{}' FROM comparison_records;
DROP TABLE format1_outcomes;
DROP TABLE comparison_records;

-- The tables of a result. The object 'table:NAME' holds the rows, each a JSON array, 256 to a part.
CREATE TABLE table_records (
    entry INTEGER NOT NULL,
    name  TEXT NOT NULL,
    paths TEXT NOT NULL, -- where each column is in a row: {"fit": "$[0]", ...}
    PRIMARY KEY (entry, name)
) WITHOUT ROWID;

-- Files that were written from the workspace. One entry may have several.
CREATE TABLE format1_reports AS SELECT entry, file, sha256, covers FROM report_records;
DROP TABLE report_records;
CREATE TABLE report_records (
    entry  INTEGER NOT NULL,
    file   TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    covers TEXT NOT NULL, -- the hash of the last entry that it covers
    PRIMARY KEY (entry, file)
) WITHOUT ROWID;
INSERT INTO report_records (entry, file, sha256, covers) SELECT entry, file, sha256, covers FROM format1_reports;
DROP TABLE format1_reports;

-- Views. The views networks and notes stay as they were.

CREATE VIEW versions AS
SELECT l.network, v.id AS version,
       v.entry = (SELECT entry FROM log CROSS JOIN version_records USING (entry) WHERE network = l.network
                  ORDER BY current DESC, entry DESC LIMIT 1) AS current,
       l.kind AS origin, v.hash, v.attributes_hash, v.nodes, v.edges, v.directed,
       coalesce(v.weighted, EXISTS (SELECT 1 FROM object_uses WHERE entry = v.entry AND name = 'weights')) AS weighted,
       e.time, v.receipt, v.entry
FROM version_records v JOIN log l USING (entry) JOIN events e USING (entry);

CREATE VIEW object_parts AS
SELECT u.entry, u.name, o.part, o.data FROM object_uses u CROSS JOIN objects o ON o.hash = u.hash;

CREATE VIEW nodes AS
SELECT v.network, v.version, v.current, i.value AS id
FROM versions v
CROSS JOIN object_parts ids ON ids.entry = v.entry AND ids.name = 'ids'
CROSS JOIN json_each(ids.data) i;

-- Each column has one type, since R turns text in a column that starts with numbers into 0.
CREATE VIEW attributes AS
SELECT network, version, current, id, attribute,
       CAST(iif(type = 'boolean', CASE level WHEN 1 THEN 'true' WHEN 0 THEN 'false' END, level) AS TEXT) AS value,
       CAST(iif(type = 'text', NULL, level) AS REAL) AS number
FROM (
    SELECT v.network, v.version, v.current, json_extract(ids.data, '$[' || c.key || ']') AS id, a.name AS attribute, a.type,
           (SELECT json_extract(data, '$[' || (c.value % 256) || ']') FROM objects
            WHERE hash = levels.hash AND part = c.value / 256 AND c.value >= 0) AS level
    FROM versions v JOIN attribute_records a USING (entry)
    CROSS JOIN object_uses levels ON levels.entry = a.entry AND levels.name = 'levels:' || a.name
    CROSS JOIN object_parts codes ON codes.entry = a.entry AND codes.name = 'codes:' || a.name
    CROSS JOIN object_parts ids ON ids.entry = a.entry AND ids.name = 'ids' AND ids.part = codes.part
    CROSS JOIN json_each(codes.data) c
);

CREATE VIEW runs AS
SELECT r.id AS run, r.model, l.network, r.version, nullif(r.label, '') AS label,
       coalesce(o.status, 'unfinished') AS status,
       EXISTS (SELECT 1 FROM note_records WHERE subject = r.id AND retracts) AS retracted,
       r.seed, r.started, o.seconds, o.test_seconds, o.headline, r.options, o.warnings, o.figures,
       (SELECT data FROM object_parts WHERE entry = o.entry AND name = 'result') AS result,
       v.hash AS network_hash, v.attributes_hash, r.algorithm,
       e.user, e.host, e.command, e.blockfit, e.git_commit, e.platform
FROM run_records r CROSS JOIN events e ON e.entry = r.entry
CROSS JOIN version_records v ON v.id = r.version CROSS JOIN log l ON l.entry = v.entry
LEFT JOIN outcome_records o ON o.run = r.id;

CREATE VIEW result_rows AS
SELECT r.run, r.network, r.retracted, t.name, t.paths, row.value AS cells
FROM runs r CROSS JOIN outcome_records o ON o.run = r.run CROSS JOIN table_records t ON t.entry = o.entry
CROSS JOIN object_parts p ON p.entry = t.entry AND p.name = 'table:' || t.name
CROSS JOIN json_each(p.data) row;

-- A run of format 1 has no tables, so phi and terms read its result.
CREATE VIEW format1_fits AS
SELECT r.run, r.network, r.retracted, f.fit, r.result
FROM runs r CROSS JOIN (SELECT 'ml' AS fit UNION ALL SELECT 'lasso') f
WHERE r.model = 'blocks' AND EXISTS (SELECT 1 FROM events WHERE id = r.run AND format IS NULL);

CREATE VIEW phi AS
SELECT f.run, f.network, f.retracted, f.fit,
       json_extract(p.value, '$.r') AS r, json_extract(p.value, '$.s') AS s,
       json_extract(p.value, '$.estimate') AS estimate, json_extract(p.value, '$.se') AS se,
       json_extract(p.value, '$.edges') AS edges, json_extract(p.value, '$.dyads') AS dyads,
       json_extract(p.value, '$.fitted') AS fitted, json_extract(p.value, '$.stability') AS stability
FROM format1_fits f CROSS JOIN json_each(f.result, '$.' || f.fit || '.phi') p WHERE p.type = 'object'
UNION ALL
SELECT run, network, retracted, json_extract(cells, json_extract(paths, '$.fit')),
       json_extract(cells, json_extract(paths, '$.r')), json_extract(cells, json_extract(paths, '$.s')),
       json_extract(cells, json_extract(paths, '$.estimate')), json_extract(cells, json_extract(paths, '$.se')),
       json_extract(cells, json_extract(paths, '$.edges')), json_extract(cells, json_extract(paths, '$.dyads')),
       json_extract(cells, json_extract(paths, '$.fitted')), json_extract(cells, json_extract(paths, '$.stability'))
FROM result_rows WHERE name = 'phi';

CREATE VIEW terms AS
SELECT f.run, f.network, f.retracted, f.fit, json_extract(t.value, '$.name') AS term,
       json_extract(t.value, '$.estimate') AS estimate, json_extract(t.value, '$.se') AS se
FROM format1_fits f CROSS JOIN json_each(f.result, '$.' || f.fit || '.terms') t WHERE t.type = 'object'
UNION ALL
SELECT run, network, retracted, json_extract(cells, json_extract(paths, '$.fit')), json_extract(cells, json_extract(paths, '$.term')),
       json_extract(cells, json_extract(paths, '$.estimate')), json_extract(cells, json_extract(paths, '$.se'))
FROM result_rows WHERE name = 'terms';

CREATE VIEW memberships AS
SELECT run, network, retracted, id,
       CAST((SELECT json_extract(data, '$[' || (code % 256) || ']') FROM objects
             WHERE hash = levels AND part = code / 256) AS TEXT) AS block
FROM (
    SELECT r.run, r.network, r.retracted, i.value AS id, levels.hash AS levels,
           iif(codes.name = 'codes:block', json_extract(codes.data, '$[' || i.key || ']'),
               unicode(substr(codes.data, i.key + 1, 1)) - 48) AS code
    FROM runs r CROSS JOIN outcome_records o ON o.run = r.run CROSS JOIN version_records v ON v.id = r.version
    CROSS JOIN object_uses levels ON levels.entry = o.entry AND levels.name = 'levels:block'
    CROSS JOIN object_parts codes ON codes.entry = o.entry AND codes.name IN ('codes:block', 'characters:block')
    CROSS JOIN object_parts ids ON ids.entry = v.entry AND ids.name = 'ids' AND ids.part = codes.part
    CROSS JOIN json_each(ids.data) i
) WHERE code >= 0;

CREATE VIEW comparisons AS
SELECT r.id AS comparison, r.model AS kind,
       (SELECT json_group_array(CASE role WHEN 'run' THEN id ELSE name END) FROM inputs
        WHERE entry = o.entry AND role IN ('run', 'attribute')) AS operands,
       r.options, o.warnings, (SELECT data FROM object_parts WHERE entry = o.entry AND name = 'result') AS result,
       e.time, e.user, e.command
FROM run_records r CROSS JOIN outcome_records o ON o.run = r.id CROSS JOIN events e ON e.entry = o.entry
WHERE r.version IS NULL AND o.status = 'done';
