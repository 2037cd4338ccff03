-- The views that people query. docs/reference/database.md describes their columns.
-- `stale` marks the rows of a repository that the last run could not read.

-- One row per test file.
create or replace view main.files as
select
    repo, file, language, runner, score, finding, reasons, components, strength, strength_causes,
    s.* exclude (repo, file, unit),
    l.* exclude (repo, file),
    content_hash, stale
from stored.signals s
join stored.verdicts using (repo, file, unit)
join stored.files using (repo, file)
join stored.likeness l using (repo, file)
join (select repo, stale from stored.repos) using (repo)
left join stored.strengths using (repo, file, unit)
where unit = 0;

-- One row per place that registers a test.
create or replace view main.tests as
select
    repo, file, unit, line, end_line, name, full_name, language, runner, score, finding, reasons, components, static_cases,
    strength, strength_causes,
    s.* exclude (repo, file, unit, tests, standalone),
    stale
from stored.tests
join stored.signals s using (repo, file, unit)
join stored.verdicts using (repo, file, unit)
join stored.files using (repo, file)
join (select repo, stale from stored.repos) using (repo)
left join stored.strengths using (repo, file, unit);

-- One row per test and way in which it could fail.
create or replace view main.assertions as
select repo, file, unit, full_name as test, language, runner, o.* exclude (repo, file, unit), stale
from stored.oracles o
join stored.tests using (repo, file, unit)
join stored.files using (repo, file)
join (select repo, stale from stored.repos) using (repo);

-- One row per finding: the ranking's on files and tests that are not clean, and the audit's.
create or replace view main.findings as
with found as (
    select repo, file, unit, 'ranking' as origin, finding, false as gates, array_to_string(reasons, '; ') as message
    from stored.verdicts
    where finding <> 'clean'
    union all by name
    select repo, file, unit, 'audit' as origin, rule as finding, gates, message, evidence_line
    from stored.audit_findings
)
select repo, file, unit, coalesce(line, evidence_line) as line, full_name as test, origin, finding, gates, message, stale
from found
join (select repo, stale from stored.repos) using (repo)
left join stored.tests using (repo, file, unit);

-- One row per part of a repository that was left out on purpose.
create or replace view main.left_out as
select repo, path, reason, files, stale from stored.left_out join (select repo, stale from stored.repos) using (repo);
