-- Format 2 adds the stale mark and a repository's identity. migrations.ts puts the rows back.
drop table stored.repos;

create table stored.repos (
    repo text, root text, commit text, url text, fingerprint text, failure text,
    stale boolean, named_by text, remote text, prefix text
);
