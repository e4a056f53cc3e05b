"""The protocols that apexe serves."""
