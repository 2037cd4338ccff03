-- One row per stored case, by name.
select repo as name, inputs, build, pin, commit, notes
from bench_cases join repos using (repo)
order by repo;
