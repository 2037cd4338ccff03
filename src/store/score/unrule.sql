delete from rates;
delete from thresholds;
