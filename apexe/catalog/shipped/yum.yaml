like: apt-get
