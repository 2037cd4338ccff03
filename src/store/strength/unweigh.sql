delete from coefficients;
