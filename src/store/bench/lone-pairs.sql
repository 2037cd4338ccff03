-- One row: the correlation of two lists of equal length. No row if they are empty.
with given as (
    select 1 as series, unnest($xs::text[])::double as x, unnest($ys::text[])::double as y
)
select rho from spearman('given');
