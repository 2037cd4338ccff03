-- One row: the mutants of all the reports, by what became of them.
create view mutation.totals as
select
    count(*)::integer as mutants,
    (count(*) filter (status = 'Killed'))::integer as killed,
    (count(*) filter (status = 'Survived'))::integer as survived_covered,
    (count(*) filter (status = 'NoCoverage'))::integer as no_coverage,
    (count(*) filter (status = 'Timeout'))::integer as timed_out
from mutation.mutants;
