-- Pairs the tests that were both edited and renamed or moved: each pair is the other's best match.
insert into test_pairs
with tests_left as materialized (
    select
        *,
        list_distinct(regexp_extract_all(words_of(name), '[\pL\pN]+')) as title_words,
        list_distinct(words || ['title ' || name]) as clues
    from unpaired_tests
),

clues as (
    select repo, id, unnest(clues) as clue from tests_left
),

-- A word that very many tests have is no clue, and would make this join quadratic.
rare_clues as (
    from clues qualify count(*) over (partition by clue) <= 80
),

candidates as (
    select distinct o.id as old_id, n.id as new_id
    from (from rare_clues where repo = 'before') o
    join (from rare_clues where repo = 'after') n using (clue)
),

files_on_both_sides as (
    select file, true as is_kept from compared_tests group by file having count(distinct repo) = 2
),

measured as (
    select
        old_id,
        new_id,
        o.name = n.name as same_name,
        o.full_name = n.full_name as same_full_name,
        o.file = n.file or (old_file.is_kept is null and new_file.is_kept is null) as same_place,
        len(list_intersect(o.words, n.words)) / greatest(1, len(list_distinct(o.words || n.words))) as own_share,
        -- What moved into a helper is still there, among that helper's other words.
        if(
            len(n.deep_words) > len(n.words) and len(n.words) <= len(o.words) + 2,
            0.8 * len(list_intersect(o.words, n.deep_words)) / greatest(1, len(o.words)),
            0
        ) as deep_share,
        greatest(own_share, if(own_share > 0.2, deep_share, 0)) as code_share,
        len(list_intersect(o.title_words, n.title_words))
            / greatest(1, len(list_distinct(o.title_words || n.title_words))) as title_share
    from candidates
    join tests_left o on o.id = old_id
    join tests_left n on n.id = new_id
    left join files_on_both_sides old_file on old_file.file = o.file
    left join files_on_both_sides new_file on new_file.file = n.file
),

likely as (
    select *, code_share + own_share / 4 + title_share / 2 + if(same_full_name, 0.5, 0) + if(same_place, 0.1, 0) as likeness
    from measured
    where case
        when same_name and same_place then same_full_name or code_share >= 0.2
        when same_name then code_share >= 0.4
        when same_place then code_share >= 0.5 or (code_share >= 0.3 and title_share >= 0.6)
        else code_share >= 0.75
    end
)

select old_id, new_id, not same_name
from likely
qualify row_number() over (partition by old_id order by likeness desc, new_id) = 1
    and row_number() over (partition by new_id order by likeness desc, old_id) = 1;
