-- One row per feature: the fit behind every stored strength.
select feature, coefficient, mean from coefficients;
