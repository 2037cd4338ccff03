-- One row per case and figure that has data. Each is signed so that a correct prediction is positive.
with tests as (
    from bench_tests where repo in $repos
),

files as (
    from bench_files left join bench_reads using (repo, file) where repo in $repos
),

-- Each static predictor, signed so that higher is better, paired with each measure of kills.
predictions as (
    select repo, file, predictor, x, target, y
    from (select repo, file, strength, assertions, -score as score, kill_rate, kill_lift from tests)
    unpivot (x for predictor in (strength, assertions, score))
    unpivot (y for target in (kill_rate, kill_lift))
),

test_pairs as (
    select {repo: repo, figure: predictor || ' ' || target} as series, file, x, y from predictions
    union all
    select {repo: repo, figure: 'prove kill_lift'}, file, lift, kill_lift
    from tests join bench_proofs using (repo, file, unit)
    where lift is not null
),

strength_pairs as (
    from test_pairs where regexp_matches(series.figure, '^(strength|prove)')
),

-- Scores and ratings are higher for worse files, so they are correlated with mutant survival.
file_pairs as (
    select {repo: repo, figure: 'file own'} as series, score as x, -own_rate as y from files
    union all
    select {repo: repo, figure: 'file all'} as series, score as x, -kill_rate as y from files
    union all
    select {repo: repo, figure: 'read'} as series, rating as x, -own_rate as y from files
)

select series.repo as repo, series.figure as figure, n, rho, low, high
from (from spearman('test_pairs') union all from spearman('file_pairs'))
left join spearman_interval('strength_pairs') using (series);
