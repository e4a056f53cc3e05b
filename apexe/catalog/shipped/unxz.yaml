like: bunzip2
