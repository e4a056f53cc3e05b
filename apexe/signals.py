"""The signals that observers subscribe to."""

from apexe.core.signals import *  # noqa: F403
