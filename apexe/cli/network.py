"""From the flags of a network server to its socket, its gate and its routes."""

import argparse
import asyncio
import os
import secrets
import socket
import sys
from collections.abc import Sequence
from urllib.parse import quote

from starlette.middleware.cors import CORSMiddleware
from starlette.routing import BaseRoute, Router
from starlette.types import ASGIApp

from apexe.cli import options
from apexe.cli.serving import say
from apexe.core.call import Caller
from apexe.core.errors import ApexeError
from apexe.servers.api import api_routes
from apexe.servers.auth import Authenticator, Jwt, Open, Token
from apexe.servers.gate import Gate, is_loopback
from apexe.servers.http import Listener, listen
from apexe.servers.live import Live


class Site:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.host = args.host or "127.0.0.1"
        self.generated: dict[str, str] = {}
        self.authenticator = self.choose_authenticator()
        if args.tls_key and not args.tls_cert:
            raise ApexeError("--tls-key needs --tls-cert")
        self.socket = listen(self.host, 8000 if args.port is None else args.port)
        host = f"[{self.host}]" if ":" in self.host else self.host
        self.url = f"http{'s' * bool(args.tls_cert)}://{host}:{self.socket.getsockname()[1]}"

    def token(self, name: str, given: str | None, variable: str) -> str:
        return (
            given
            or os.environ.get(variable)
            or self.generated.setdefault(name, secrets.token_hex(32))
        )

    def choose_authenticator(self) -> Authenticator:
        args, caller = self.args, options.caller(self.args)
        secret = args.jwt_secret or os.environ.get("APEXE_JWT_SECRET")
        kind = args.auth or ("jwt" if args.jwt_secret or args.jwks else "token")
        if kind == "none":
            if not (is_loopback(self.host) or args.allow_unauthenticated_bind):
                raise ApexeError("--auth none off loopback needs --allow-unauthenticated-bind")
            return Open(caller)
        if not (is_loopback(self.host) or args.tls_cert):
            say(args, "warning: without --tls-cert, or TLS in front, tokens travel in the clear")
        if kind == "token":
            name = "apexe-token" if caller.id == "local" else caller.id
            return Token(
                self.token("token", args.auth_token, "APEXE_AUTH_TOKEN"), Caller(name, caller.roles)
            )
        if not (secret or args.jwks):
            raise ApexeError("--auth jwt needs --jwt-secret or --jwks")
        if args.jwks and not (args.jwt_issuer and args.jwt_audience):
            raise ApexeError("--jwks needs --jwt-issuer and --jwt-audience")
        if args.jwks and "://" not in args.jwks and not os.path.isfile(args.jwks):
            raise ApexeError(f"--jwks: there is no file {args.jwks}")
        return Jwt(
            secret, args.jwks, args.jwt_issuer, args.jwt_audience, args.roles_claim or "roles"
        )

    def console(self, live: Live) -> list[BaseRoute]:
        from apexe.servers.console import Console

        token = self.token("approver", self.args.approver_token, "APEXE_APPROVER_TOKEN")
        if isinstance(self.authenticator, Token) and token == self.authenticator.token:
            raise ApexeError("the approver's token must differ from the one that agents hold")
        approver = Token(token, Caller.from_flags("console", self.args.approver_roles or ""))
        return Console(live, self.authenticator, approver).routes()

    async def serve(
        self, live: Live, routes: Sequence[BaseRoute], path: str, stop: asyncio.Event
    ) -> None:
        args = self.args
        routes = [*routes, *api_routes(live), *(self.console(live) if args.explorer else ())]
        if args.metrics:
            from apexe.servers.metrics import metrics_routes

            routes += metrics_routes(live)
        names = {
            "localhost",
            self.host,
            *args.allowed_host,
            *([] if is_loopback(self.host) else [socket.gethostname()]),
        }
        origins = [each.lower().rstrip("/") for each in args.cors_origin]
        app: ASGIApp = Gate(Router(routes), self.authenticator, set(map(str.lower, names)), origins)
        if origins:
            app = CORSMiddleware(app, origins, ["*"], ["*"], expose_headers=["Mcp-Session-Id"])
        listener = Listener(app, args.tls_cert, args.tls_key)
        say(args, f"listening at {self.url}{path}")
        # Not through the log, whose level could lose them.
        if "token" in self.generated:
            print(f"apexe: token {self.generated['token']}", file=sys.stderr, flush=True)
        if args.explorer:
            tokens = "&".join(f"{name}={quote(token)}" for name, token in self.generated.items())
            print(
                f"apexe: console {self.url}/explorer{tokens and '#'}{tokens}",
                file=sys.stderr,
                flush=True,
            )
        serving = asyncio.create_task(listener.serve([self.socket]))
        serving.add_done_callback(lambda _: stop.set())
        await stop.wait()
        await live.drain(args.config.default_timeout + 5)
        listener.should_exit = True
        await serving
