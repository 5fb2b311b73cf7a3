from nativelike.workers.settings.area import Area


class SourceSettings(Area):
    """Reddit, Kafka, Discord and Slack"""
