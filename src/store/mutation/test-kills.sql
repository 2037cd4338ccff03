-- One row per scanned test that a report has data for.
create view mutation.test_kills as
with covering as (
    select
        test,
        count(*) as covered,
        count(*) filter (attributed) as attributed_covered,
        -- The kills expected of an average test that covers the same mutants.
        sum(killer_share) filter (attributed) as expected_kills
    from (select unnest(covered_by) as test, attributed, killer_share from mutation.judged)
    group by test
),

killing as (
    select
        test,
        count(*) as killed,
        count(*) filter (killers = 1) as unique_kills
    from (select unnest(killed_by) as test, len(killed_by) as killers from mutation.judged where attributed)
    group by test
),

counted as (
    select
        test,
        file,
        unit,
        sampled,
        count(*) over (partition by test) - 1 as pooled_with,
        coalesce(if(attributed, attributed_covered, covered), 0) as covered,
        if(attributed, coalesce(killed, 0), null) as killed,
        if(attributed, coalesce(unique_kills, 0), null) as unique_kills,
        expected_kills
    from mutation.places
    left join covering using (test)
    left join killing using (test)
    where unit is not null
)

select
    test,
    file,
    unit,
    covered::integer as covered,
    killed::integer as killed,
    killed / nullif(covered, 0) as kill_rate,
    -- Rounded, because the order of a parallel sum would show in its last digits. Adding 0 turns -0 into 0.
    round((killed - expected_kills) / nullif(covered, 0), 9) + 0 as kill_lift,
    case
        -- It is unknown which of several pooled tests made a unique kill.
        when pooled_with > 0 and unique_kills > 0 then null
        -- It may be the only killer of a mutant outside the sample.
        when sampled and unique_kills = 0 then null
        else unique_kills
    end::integer as unique_kills,
    sampled,
    pooled_with::integer as pooled_with
from counted;
