like: docker
