like: zcat
