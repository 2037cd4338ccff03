-- Pairs the assertions of each pair of tests by $how: the same `code`, the same `subject`, or just their `order`.
-- The most exact come first on both sides, so that a pair differs only if the test as a whole demands less.
insert into check_pairs
with keyed as (
    select
        repo,
        id,
        pair,
        case $how when 'code' then code when 'subject' then subject::text else '' end as key,
        row_number() over (partition by repo, pair, key order by exactness desc, id) as place
    from unpaired_checks
    where pair is not null
        and ($how = 'code' or exactness is not null)
        and ($how <> 'order' or not (is_uncertain or exactness = 0))
)

select o.id, n.id, $how
from (from keyed where repo = 'before') o
join (from keyed where repo = 'after') n using (pair, key, place);
