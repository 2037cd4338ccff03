-- The tables that an in-memory database does not have.

-- One row: the version of the format, and the build that last wrote the rules and views.
create table if not exists main.useless_format (version integer, build text);

create schema if not exists cache;

-- One row per distinct file that a repository's analysis read: its unresolved facts, as JSON.
create table if not exists cache.facts (repo text, key text, json text);
