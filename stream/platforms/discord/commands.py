"""Discord's slash commands, buttons and Explain action, on a gateway connection that reads no messages."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import discord
from discord import app_commands

from nativelike.stream.platforms.commands import GROUP, SLASHED, SUBCOMMANDS, Caller, Command, Page, Responder
from nativelike.stream.platforms.discord import client as platform
from nativelike.stream.platforms.discord.settings import DiscordSettings
from nativelike.stream.platforms.style import shortened

NOT_HERE = "I am not set up for this server. Whoever runs me can add it to discord_servers."
MOST_CHOICES = 25
log = logging.getLogger(__name__)


def listen(settings: DiscordSettings, responder: Responder, stop: Event, on_ready: Callable[[], None]) -> None:
    with ThreadPoolExecutor(16) as pool:
        asyncio.run(_Commands(settings, responder, pool).serve(stop, on_ready))


class _Commands:
    def __init__(self, settings: DiscordSettings, responder: Responder, pool: ThreadPoolExecutor) -> None:
        self._settings, self._responder, self._pool = settings, responder, pool
        self._client = platform.new_client(settings)
        self._tree = app_commands.CommandTree(
            self._client, allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False)
        )
        group = app_commands.Group(name="nativelike", description=GROUP.about)
        for name, command in SUBCOMMANDS.items():
            group.add_command(self._slash(name, command))

        async def explain(interaction: discord.Interaction, message: discord.Message) -> None:
            await self._answer(interaction, "explain", message.content)

        self._tree.add_command(app_commands.ContextMenu(name="Explain", callback=explain))
        self._tree.add_command(group)
        for name, command in SLASHED.items():
            self._tree.add_command(self._slash(name, command))
        self._client.setup_hook = self._register  # type: ignore[method-assign]
        self._client.event(self.on_interaction)

    async def serve(self, stop: Event, on_ready: Callable[[], None]) -> None:
        async with self._client:
            gateway = asyncio.create_task(platform.run_gateway(self._client, self._settings))
            while not gateway.done() and not stop.is_set():
                if self._client.is_ready():
                    on_ready()
                await asyncio.wait([gateway], timeout=0.2)
            if gateway.done():
                gateway.result()
            gateway.cancel()

    async def _register(self) -> None:
        await self._tree.sync()

    def _slash(self, name: str, command: Command) -> app_commands.Command[Any, ..., None]:
        async def bare(interaction: discord.Interaction) -> None:
            await self._answer(interaction, name, "")

        async def with_text(interaction: discord.Interaction, text: str) -> None:
            await self._answer(interaction, name, text)

        async def complete(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
            return await self._complete(interaction, typed)

        callback: Any = bare
        if command.argument:
            callback = app_commands.describe(text=f"The {command.argument}")(with_text)
            callback = app_commands.rename(text=command.argument)(callback)
        if command.choices:
            choices = [app_commands.Choice(name=str(choice), value=str(choice)) for choice in command.choices]
            callback = app_commands.choices(text=choices)(callback)
        if name == "define":
            callback = app_commands.autocomplete(text=complete)(callback)
        return app_commands.Command(name=name, description=command.about, callback=callback)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """A button's id holds its whole command, so any of the bot's processes can answer, even after a restart."""
        if interaction.type is discord.InteractionType.component:
            data: Any = interaction.data
            name, _, text = data["custom_id"].partition(":")
            await self._answer(interaction, name, text)

    async def _complete(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        if interaction.guild_id is None or not self._is_chosen(interaction.guild_id):
            return []
        # Not in the pool, whose threads may all be waiting for scans.
        found = await asyncio.to_thread(self._responder.complete, self._caller(interaction), typed, MOST_CHOICES)
        return [app_commands.Choice(name=shortened(f"{form}: {text}", 100), value=form[:100]) for form, text in found]

    async def _answer(self, interaction: discord.Interaction, name: str, text: str) -> None:
        if interaction.guild_id is None:
            return
        try:
            # Discord allows 3 seconds for this, and accepts it from only one of the bot's processes.
            await interaction.response.defer(ephemeral=True, thinking=True)
        except discord.HTTPException:
            return
        pages = [Page(NOT_HERE)]
        if self._is_chosen(interaction.guild_id):
            answer = self._pool.submit(self._responder.handle, name, self._caller(interaction), text)
            pages = await asyncio.wrap_future(answer)
        try:
            await interaction.edit_original_response(**_message(pages[0]))
            for page in pages[1:]:
                await interaction.followup.send(**_message(page), ephemeral=True)
        except discord.HTTPException as error:
            log.warning("an answer was not delivered", extra={"platform": "discord", "status": error.status})

    def _caller(self, interaction: discord.Interaction) -> Caller:
        community, moderator = platform.community(interaction.guild_id or 0), self._is_moderator(interaction)
        user, channel, locale = map(str, (interaction.user.id, interaction.channel_id, interaction.locale.value))
        return Caller(community, user, channel, lambda: moderator, locale=lambda: locale)

    def _is_chosen(self, server: int) -> bool:
        """Anyone can add a public bot to a server of their own, but only its owner can add a private one."""
        settings, application = self._settings, self._client.application
        if not (settings.discord_servers or settings.discord_channels):
            return application is not None and not application.bot_public
        guild = self._client.get_guild(server)
        listed = (guild and guild.get_channel_or_thread(int(channel)) for channel in settings.discord_channels)
        return str(server) in settings.discord_servers or any(listed)

    def _is_moderator(self, interaction: discord.Interaction) -> bool:
        allowed, member = interaction.permissions, interaction.user
        roles = self._settings.discord_moderator_roles
        named = isinstance(member, discord.Member) and any(member.get_role(role) for role in roles)
        return named or allowed.administrator or allowed.manage_guild or allowed.manage_messages


def _message(page: Page) -> dict[str, Any]:
    view = discord.ui.View()
    for id_, button in {f"{button.command}:{button.text}"[:100]: button for button in page.buttons}.items():
        view.add_item(discord.ui.Button(label=shortened(button.label, 80), custom_id=id_))
    # Or the library would keep it, to listen for clicks itself.
    view.stop()
    return {"content": page.text, "allowed_mentions": discord.AllowedMentions.none(), "view": view}
