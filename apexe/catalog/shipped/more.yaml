like: less
