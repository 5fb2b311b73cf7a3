"""The API and the dashboard. Scans are answered by the scoring workers, so nothing here imports torch."""
