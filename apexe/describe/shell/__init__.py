"""What shell text would do."""
