"""The outside world: records, sources, destinations, and the Redis queue and store."""
