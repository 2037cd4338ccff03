-- One row per component: the weights behind every stored verdict.
select component, weight from weights;
