-- One row per test that a saved result of `useless prove` has a verdict for. shared/proof.ts describes the columns.
create table if not exists proofs (
    repo text,
    file text,
    unit integer,
    verdict text,
    reason text,
    gates boolean,
    tried integer,
    caught integer,
    lift double
);
