-- One row per test file that a report has evidence for. A file covers or kills what any of its tests does.
create view mutation.file_kills as
with files as (
    select
        file,
        any_value(source) as source,
        bool_or(attributed) as attributed,
        bool_or(sampled) as sampled,
        count(unit) as matched_units
    from mutation.places
    where file is not null
    group by file
),

-- Numbers each file, which is cheaper to group by than its path. Tests without a known file share one number.
file_ids as materialized (
    select distinct test, file, (dense_rank() over (order by file))::integer as file_id
    from mutation.places
),

-- One row: a list, indexed by test, of the numbers of that test's files.
directory as (
    select list(test_file_ids order by test) as file_ids_of
    from (select test, list(file_id) as test_file_ids from file_ids group by test)
),

-- One row per mutant. Its tests become files within the row, since a join would hold every pair in memory.
by_file as materialized (
    select
        source,
        attributed,
        list_distinct(flatten(list_select(file_ids_of, list_transform(covered_by, lambda test: test + 1)))) as covering,
        list_distinct(flatten(list_select(file_ids_of, list_transform(killers, lambda test: test + 1)))) as killing
    from (select *, if(attributed, killed_by, []) as killers from mutation.judged), directory
),

-- One row for each mutant and each file that covers it, and another for each that kills it.
encounters as (
    select source, attributed, unnest(covering) as file_id, false as kills, len(killing) / len(covering) as killer_share
    from by_file
    union all by name
    select source, attributed, unnest(killing) as file_id, true as kills, len(killing) as killers
    from by_file
),

counted as (
    select
        file,
        count(*) filter (not kills) as covered,
        count(*) filter (kills) as killed,
        sum(killer_share) as expected_kills,
        count(*) filter (kills and killers = 1) as unique_kills,
        count(*) filter (not kills and encounters.source = files.source) as own_covered,
        count(*) filter (kills and encounters.source = files.source) as own_killed
    from encounters
    join (select distinct file_id, file from file_ids) using (file_id)
    join files using (file)
    where encounters.attributed or not files.attributed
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
        sampled,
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
    -- It may be the only killer of a mutant outside the sample.
    if(sampled and unique_kills = 0, null, unique_kills)::integer as unique_kills,
    sampled,
    own_covered::integer as own_covered,
    own_killed::integer as own_killed,
    own_killed / nullif(own_covered, 0) as own_rate,
    matched_units::integer as matched_units
from known;
