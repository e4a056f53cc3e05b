summary: List sockets and routes.
like: ss
plain: -r --route, -i --interfaces, -v, -W
