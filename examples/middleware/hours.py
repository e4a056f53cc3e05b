"""A middleware of your own: changes are made only while somebody is at work."""

from datetime import datetime

from apexe import Call, Middleware, Next, Refused, Result


class BusinessHours(Middleware):
    role = "guards"
    waits = False
    schema = {
        "opens": {"type": "integer", "min": 0, "max": 24, "default": 9},
        "closes": {"type": "integer", "min": 0, "max": 24, "default": 17},
    }

    async def __call__(self, call: Call, next: Next) -> Result:
        opens, closes = self.options["opens"], self.options["closes"]
        changes = any(effect.kind in ("write", "delete") for effect in call.effects)
        if changes and not opens <= datetime.now().hour < closes:
            raise Refused(f"changes are made between {opens}:00 and {closes}:00")
        return await next(call)
