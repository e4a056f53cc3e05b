"""Who is calling over the network. One layer serves every protocol."""

import asyncio
import hmac
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import jwt
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken

from apexe.core.call import Caller
from apexe.documents import read_source

_SIGNED = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]


class Unauthenticated(Exception):
    pass


class User(AuthenticatedUser):
    """In the form that makes both SDKs tie a session or a task to whoever began it."""

    def __init__(self, caller: Caller) -> None:
        super().__init__(AccessToken(token="", client_id=caller.id, subject=caller.id, scopes=[]))
        self.caller = caller


def bearer(header: str) -> str:
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unauthenticated("send `Authorization: Bearer TOKEN`")
    return token.strip()


@dataclass(frozen=True)
class Open:
    caller: Caller

    async def identify(self, header: str) -> Caller:
        return self.caller


@dataclass(frozen=True)
class Token:
    token: str
    caller: Caller

    async def identify(self, header: str) -> Caller:
        if not hmac.compare_digest(bearer(header).encode(), self.token.encode()):
            raise Unauthenticated("this token is not the server's")
        return self.caller


@dataclass(frozen=True)
class Jwt:
    secret: str | None = None
    jwks: str | None = None
    """A URL or a file."""
    issuer: str | None = None
    audience: str | None = None
    roles_claim: str = "roles"

    @cached_property
    def _remote_keys(self) -> jwt.PyJWKClient:
        return jwt.PyJWKClient(self.jwks or "", timeout=5)

    async def key(self, token: str) -> Any:
        if not self.jwks:
            return self.secret
        if "://" in self.jwks:
            return await asyncio.to_thread(self._remote_keys.get_signing_key_from_jwt, token)
        return jwt.PyJWKSet.from_json(read_source(self.jwks).text)[
            jwt.get_unverified_header(token)["kid"]
        ]

    async def identify(self, header: str) -> Caller:
        token = bearer(header)
        try:
            claims = jwt.decode(
                token,
                await self.key(token),
                _SIGNED if self.jwks else ["HS256", "HS384", "HS512"],
                options={"require": ["exp", "sub"]},
                issuer=self.issuer,
                audience=self.audience,
            )
            roles: Any = claims.get(self.roles_claim)
            if roles is None:  # A claim inside another, such as `realm_access.roles`.
                roles = claims
                for key in self.roles_claim.split("."):
                    roles = roles.get(key) if isinstance(roles, dict) else None
            return Caller.from_json(
                {
                    "id": claims["sub"],
                    "roles": roles.split() if isinstance(roles, str) else roles or [],
                }
            )
        except (jwt.PyJWTError, KeyError, ValueError) as error:
            raise Unauthenticated(f"this token is not valid: {error}") from None


Authenticator = Open | Token | Jwt
