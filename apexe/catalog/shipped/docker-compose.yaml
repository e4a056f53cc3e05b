like: docker compose
