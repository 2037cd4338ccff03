-- The input and the working tables of one review. Its two sides are stored as the repositories `before` and `after`.

-- One row per test of a file that the change reaches. shared/review.ts describes the columns.
create table compared_tests (
    repo text,
    id integer,
    file text,
    unit integer,
    code text,
    deep_code text,
    words text[],
    deep_words text[],
    focus_kind text,
    focus_line integer,
    is_conditional boolean,
    reason text,
    reason_line integer,
    lost_subject text,
    is_unknown boolean
);

-- One row per test and assertion that it runs.
create table compared_checks (
    repo text,
    id integer,
    test_id integer,
    exactness integer,
    form text,
    negated boolean,
    expects_nothing integer,
    refuses_nothing integer,
    parts integer,
    wildcards integer,
    absolute_tolerance double,
    relative_tolerance double,
    code text,
    subject integer,
    expected integer,
    is_computed boolean,
    is_uncertain boolean,
    literals text[],
    names text[],
    text text,
    via text,
    flaw text,
    line integer,
    site_file text,
    site_line integer,
    site_end_line integer
);

-- One row per test that is on both sides. It is a guess when neither the title nor the code is the same.
create table test_pairs (old_id integer, new_id integer, is_guess boolean);

-- One row per assertion that is on both sides of a pair of tests. `how` is `code`, `subject` or `order`.
create table check_pairs (old_id integer, new_id integer, how text);

create view sides as
select c.*, s.name, s.full_name, s.line, s.end_line, s.static_cases, s.standing, s.skipped
from compared_tests c
join standings s using (repo, file, unit);

create view unpaired_tests as
from sides anti join (select unnest([old_id, new_id]) as id from test_pairs) using (id);

-- The assertions without a partner. `pair` is the id of today's test, on both sides; null if the test has no partner.
create view unpaired_checks as
select c.*, p.pair
from compared_checks c
left join (select unnest([old_id, new_id]) as test_id, new_id as pair from test_pairs) p using (test_id)
anti join (select unnest([old_id, new_id]) as id from check_pairs) using (id);
