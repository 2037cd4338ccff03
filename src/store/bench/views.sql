-- The data behind every benchmark figure. A rate over a handful of mutants is noise, hence the minimum counts.

-- One row per file or test with known kills, with its static score, finding and strength.
create or replace view bench_subjects as
select repo, file, unit, score, finding, strength, assertions, k.* exclude (repo, file, unit)
from bench_kills k
join verdicts using (repo, file, unit)
join subjects using (repo, file, unit)
left join strengths using (repo, file, unit)
where kill_rate is not null;

-- One row per test that covers five mutants or more and is not pooled with other tests.
create or replace view bench_tests as
select * exclude (own_covered, own_rate, pooled_with)
from bench_subjects
where unit > 0 and covered >= 5 and pooled_with = 0;

-- One row per file that covers ten mutants or more. `own_rate` is null unless ten of them are in its own source.
create or replace view bench_files as
select * exclude (pooled_with) replace (if(own_covered >= 10, own_rate, null) as own_rate)
from bench_subjects
where unit = 0 and covered >= 10;
