-- Rank correlation, as macros that take the name of a table, view or CTE.

-- `pairs` has the columns series (of any type), x and y. The result has one row per series: n and rho.
-- Pairs with a null are left out. Equal values share the average of their ranks, and rho is Pearson's r of the ranks.
-- It is null for fewer than three pairs, and when one side never varies.
create or replace temp macro spearman(pairs) as table
with ranked as (
    -- The average of a tie's first and last rank; halving both sides would not change r.
    select
        series,
        rank() over by_x + count(*) over by_x as x_rank,
        rank() over by_y + count(*) over by_y as y_rank
    from query_table(pairs)
    where x is not null and y is not null
    window by_x as (partition by series order by x), by_y as (partition by series order by y)
)
select
    series,
    count(*)::integer as n,
    -- Rounded, because the order of a parallel sum would show in its last digits. Adding 0 turns -0 into 0.
    if(n >= 3 and isfinite(corr(x_rank, y_rank)), round(corr(x_rank, y_rank), 12) + 0, null) as rho
from ranked
group by series;

-- `pairs` also has the column file. The result has one row per series: the 95% interval of its rho, low and high.
-- Tests of one file are alike, so each resample draws whole files, as many as the series has, with replacement.
-- The draws are digests of the seed, which neither threads nor a new DuckDB can change.
-- A series of fewer than five files has too few different resamples, and gets no row.
create or replace temp macro spearman_interval(pairs, resamples := 500, seed := 1) as table
with complete as (
    -- Numbers are cheaper to join and sort by than names.
    select
        series,
        (dense_rank() over (order by series))::integer as id,
        (dense_rank() over (partition by series order by file))::integer as file_number,
        x,
        y
    from query_table(pairs)
    where x is not null and y is not null
),

sizes as (
    select series, id, max(file_number) as files from complete group by series, id having files >= 5
),

draws as (
    select id, resample, (1 + md5_number_lower(concat_ws(' ', seed, resample, draw)) % files)::integer as file_number
    from (select id, files, unnest(range(files)) as draw from sizes), range(resamples) as r(resample)
),

resampled as (
    select id * resamples + resample as series, x, y from draws join complete using (id, file_number)
)

select sizes.series, quantile_cont(rho, 0.025) as low, quantile_cont(rho, 0.975) as high
from spearman('resampled') as resample_rhos
join sizes on sizes.id = resample_rhos.series // resamples
group by sizes.series;
