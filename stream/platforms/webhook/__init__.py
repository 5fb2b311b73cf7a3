"""An HTTP receiver that gets the flags."""

from nativelike.model.results import Markup as Markup
from nativelike.stream.platforms.platform import Feeding, Lazy, Platform
from nativelike.stream.platforms.platform import Option as Option
from nativelike.stream.platforms.platform import Posting as Posting
from nativelike.stream.platforms.platform import Reading as Reading
from nativelike.stream.platforms.style import Style as Style
from nativelike.stream.platforms.style import backslashed as backslashed
from nativelike.stream.platforms.style import entities as entities
from nativelike.stream.platforms.style import unlinked as unlinked
from nativelike.stream.platforms.webhook.settings import WebhookSettings

PLATFORM = Platform(
    name="webhook", settings=WebhookSettings, feeding=Feeding("webhook_url", Lazy(__name__, "outlet:Webhook"))
)
