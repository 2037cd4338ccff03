-- Pairs the tests that agree on the fields in $key. Where several do, they are paired in the order of their lines.
insert into test_pairs
with keyed as (
    select
        repo,
        id,
        [
            if('file' in $key, file, ''),
            if('full_name' in $key, full_name, ''),
            if('name' in $key, name, ''),
            if('code' in $key, code, '')
        ] as key,
        row_number() over (partition by repo, key order by id) as place
    from unpaired_tests
    -- Two empty bodies say nothing about being one test.
    where len(words) > 0 or 'name' in $key or 'full_name' in $key
)

select o.id, n.id, false
from (from keyed where repo = 'before') o
join (from keyed where repo = 'after') n using (key, place);
