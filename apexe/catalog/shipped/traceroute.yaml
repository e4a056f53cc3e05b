summary: Print the route to a host.
like: ping
