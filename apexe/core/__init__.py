"""Calls, effects, decisions, the chain and its signals. No I/O."""
