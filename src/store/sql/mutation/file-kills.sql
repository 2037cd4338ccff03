-- One row per test file that a report has evidence for. A file covers or kills what any of its tests does.
create view mutation.file_kills as
with files as (
    select
        file,
        any_value(source) as source,
        bool_or(attributed) as attributed,
        count(unit) as matched_units
    from mutation.places
    where file is not null
    group by file
),

-- Numbers are cheaper to group by than paths. Tests of no known file share one.
homes as materialized (
    select distinct test, file, (dense_rank() over (order by file))::integer as home
    from mutation.places
),

covering as (
    select distinct mutant, home
    from (select mutant, unnest(covered_by) as test from mutation.judged)
    join homes using (test)
),

killing as (
    select distinct mutant, home
    from (select mutant, unnest(killed_by) as test from mutation.judged where attributed)
    join homes using (test)
),

-- One row for each mutant and each file that covers it.
encounters as (
    select mutant, home, killing.home is not null as kills
    from covering
    left join killing using (mutant, home)
),

shares as (
    select
        mutant,
        count(*) filter (kills) as killers,
        killers / count(*) as killer_share
    from encounters
    group by mutant
),

counted as (
    select
        file,
        count(*) as covered,
        count(*) filter (kills) as killed,
        sum(shares.killer_share) as expected_kills,
        count(*) filter (kills and killers = 1) as unique_kills,
        count(*) filter (judged.source = files.source) as own_covered,
        count(*) filter (kills and judged.source = files.source) as own_killed
    from encounters
    join shares using (mutant)
    join mutation.judged using (mutant)
    join (select distinct home, file from homes) using (home)
    join files using (file)
    where judged.attributed or not files.attributed
    group by file
),

known as (
    select
        file,
        coalesce(covered, 0) as covered,
        if(attributed, coalesce(killed, 0), null) as killed,
        if(attributed, coalesce(unique_kills, 0), null) as unique_kills,
        if(source is not null, coalesce(own_covered, 0), null) as own_covered,
        if(source is not null and attributed, coalesce(own_killed, 0), null) as own_killed,
        expected_kills,
        matched_units
    from files
    left join counted using (file)
)

select
    file,
    covered::integer as covered,
    killed::integer as killed,
    killed / nullif(covered, 0) as kill_rate,
    round((killed - expected_kills) / nullif(covered, 0), 9) + 0 as kill_lift,
    unique_kills::integer as unique_kills,
    own_covered::integer as own_covered,
    own_killed::integer as own_killed,
    own_killed / nullif(own_covered, 0) as own_rate,
    matched_units::integer as matched_units
from known;
