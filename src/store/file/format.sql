select version, build from useless.main.useless_format;
