"""Kills workers and restarts Redis under a stream of comments; no result may be lost, doubled or changed."""
