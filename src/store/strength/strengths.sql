-- The strength of every test and file, with its main causes.
delete from strengths where repo in $repos;

insert into strengths
with pushed as (
    from strength_terms($repos)
),

estimated as (
    select
        repo,
        file,
        unit,
        -- A test without a check does catch a fault that throws, but is never called strong for that.
        least(
            -- Rounded, because the order of a parallel sum would show in its last digits.
            round(100 / (1 + exp(-round(sum(push), 9))), 1),
            case fails when 'never' then 0 when 'on-throw' then 20 end
        ) as strength
    from pushed
    group by repo, file, unit, fails
),

-- What `useless prove` measured replaces the estimate. A lift of 0, level with other tests of the same code, is 50.
measured as (
    select
        repo,
        file,
        unit,
        if(verdict in ('blind', 'runs-nothing'), 0, round(least(greatest(50 + 100 * coalesce(lift, 0), 1), 100), 1)) as strength,
        if(tried = 0, 'measured: enters no production code', format('measured: caught {} of {} faults', caught, tried)) as cause
    from proofs
    where repo in $repos and verdict <> 'unknown'
),

of_tests as (
    from estimated anti join measured using (repo, file, unit)
    union all
    select repo, file, unit, strength from measured
),

estimated_pushes as (
    select repo, file, unit, push, cause from pushed where fails = 'on-check'
    union all
    -- These outweigh any feature.
    select repo, file, unit, -10, 'has no check that can fail' from features where repo in $repos and fails <> 'on-check'
    union all
    select repo, file, unit, -5, if(fails = 'never', 'runs no production code', 'fails only if the code throws')
    from features
    where repo in $repos and fails <> 'on-check'
),

pushes as (
    from estimated_pushes anti join measured using (repo, file, unit)
    union all
    select repo, file, unit, if(strength >= 50, 10, -10), cause from measured
),

levels as (
    select *, 1 as tests from of_tests
    union all
    select repo, file, 0, round(round(avg(strength), 9), 1), count(*) from of_tests group by repo, file
),

-- A file has the causes of its tests, with each cause's contributions summed.
causes as (
    select repo, file, coalesce(unit, 0) as unit, cause, round(sum(push), 9) as push, count(*) as holders
    from pushes
    where cause is not null and push <> 0
    group by grouping sets ((repo, file, unit, cause), (repo, file, cause))
),

-- Causes that agree with the result (positive ones for a strong test, negative for a weak one) come first, largest
-- first.
ranked as (
    select
        repo,
        file,
        unit,
        strength,
        min({
            opposes: (push > 0) <> (strength >= 50),
            rank: -abs(push),
            words: concat(cause, case when tests > 1 then format(' ({} of {} tests)', holders, tests) end)
        }, 3) as best
    from levels left join causes using (repo, file, unit)
    group by repo, file, unit, strength
)

select
    repo,
    file,
    unit,
    strength,
    list_transform(
        list_filter(best, lambda c, place: c.rank is not null and (not c.opposes or place = 2)),
        lambda c: if(c.opposes, 'but ', '') || c.words
    ) as strength_causes
from ranked;
