-- Pairs an assertion with the one that is most like it and no less exact, as after a rename or with a new expected value.
-- Copies of one assertion pair in order. Their subjects differ, so the pairs count as pairs by order.
insert into check_pairs
with numbered as materialized (
    select *, literals || names as words, row_number() over (partition by repo, pair, code order by id) as place
    from unpaired_checks
    where pair is not null and exactness > 0 and not is_uncertain
),

best as (
    select pair, o.code as old_code, n.code as new_code,
        len(list_intersect(o.words, n.words)) / len(list_distinct(o.words || n.words)) as likeness
    from (from numbered where repo = 'before' and place = 1) o
    join (from numbered where repo = 'after' and place = 1) n using (pair)
    where n.exactness >= o.exactness and list_has_any(o.words, n.words) and likeness >= 0.25
    qualify row_number() over (partition by o.id order by likeness desc, n.id) = 1
        and row_number() over (partition by n.id order by likeness desc, o.id) = 1
)

select o.id, n.id, 'order'
from best
join numbered o on (o.repo, o.pair, o.code) = ('before', best.pair, old_code)
join numbered n on (n.repo, n.pair, n.code, n.place) = ('after', best.pair, new_code, o.place);
