from mutation.totals;
