"""Agent frameworks. Each adapter is imported by itself, and needs only its own framework."""
