like: sha256sum
