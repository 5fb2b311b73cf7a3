"""The bot's metrics."""

from prometheus_client import Counter, Gauge

POSTS = Counter("nativelike_bot_posts_total", "Things done to posts.", ["platform", "action"])
SKIPPED = Counter("nativelike_bot_skipped_total", "Comments and summonses that the bot let pass.", ["reason"])
FAILURES = Counter("nativelike_bot_failures_total", "Requests to a platform that failed.", ["platform", "kind"])
ALERTS = Counter("nativelike_bot_alerts_total", "Alerts raised for moderators.", ["cause"])
ACTIVE = Gauge("nativelike_bot_active", "1 if this process is the one that posts.", ["platform"])
COMMANDS = Counter("nativelike_bot_commands_total", "Chat commands answered.", ["platform", "command"])
DELIVERIES = Counter("nativelike_outlet_events_total", "Events handed to an outlet.", ["outlet", "outcome"])
RETRYING = Gauge("nativelike_outlet_retrying", "Events that an outlet has yet to accept.", ["outlet"])

for _cause in ("access", "hidden"):
    ALERTS.labels(_cause)
