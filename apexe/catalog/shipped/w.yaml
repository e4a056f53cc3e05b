like: who
