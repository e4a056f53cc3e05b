like: sudo
