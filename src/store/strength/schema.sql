-- One row per test that runs and could be read. shared/strength.ts says what each column measures.
create table if not exists features (
    repo text,
    file text,
    unit integer,
    fails text,
    expected double,
    exact double,
    subjects double,
    standing double,
    direct double,
    vague double,
    failure double,
    negative double,
    variety double,
    waits double,
    focus double,
    spread double
);

-- One row per feature: its fitted coefficient and mean, and the phrases that describe a low and a high value.
create table if not exists coefficients (
    feature text,
    coefficient double,
    mean double,
    is_count boolean,
    cut double,
    low text,
    high text
);

-- One row per test that has features, and per file (unit 0) that has such a test.
create table if not exists strengths (repo text, file text, unit integer, strength double, strength_causes text[]);

-- One row per feature of each test. `input` is the value as the model takes it, and `push` its contribution to the
-- test's log-odds. `cause` is null where the phrase for the value would not explain that contribution.
create or replace macro strength_terms(names) as table
select
    repo,
    file,
    unit,
    fails,
    feature,
    value,
    if(is_count, ln(1 + value), value) as input,
    coefficient * (input - mean) as push,
    case when (value >= cut) = (input > mean) then if(value >= cut, high, low) end as cause
from (from stored.features where list_contains(names, repo))
unpivot (value for feature in (columns(* exclude (repo, file, unit, fails))))
join stored.coefficients using (feature);
