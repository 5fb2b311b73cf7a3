"""Discord's slash commands and its Explain action, on a gateway connection that reads no messages."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import discord
from discord import app_commands

from nativelike.model import NativelikeError
from nativelike.stream.communities import Mode
from nativelike.stream.platforms import UnreachableError
from nativelike.stream.platforms import discord as platform
from nativelike.workers.bot.answers import model_glossary
from nativelike.workers.bot.chat import ASKING, SUBCOMMANDS, Caller, Chat, Command
from nativelike.workers.runtime import Role, Runtime, backoff

NAME = "discord commands"
log = logging.getLogger(__name__)


def commands_role() -> Role:
    return Role(NAME, _run)


def _run(runtime: Runtime) -> None:
    model_glossary(runtime.settings.model)
    pauses = backoff(300, 1)
    with ThreadPoolExecutor(16) as pool:
        while not runtime.stop.is_set():
            try:
                asyncio.run(_Commands(runtime, pool).serve())
            except NativelikeError as error:
                # A refused token must not stop the webhook, or the bot on other platforms.
                level = logging.WARNING if isinstance(error, UnreachableError) else logging.ERROR
                log.log(level, "Discord's commands are down", extra={"cause": str(error)})
                runtime.health.not_ready(NAME, "waiting for Discord")
            runtime.stop.wait(next(pauses))


class _Commands:
    def __init__(self, runtime: Runtime, pool: ThreadPoolExecutor) -> None:
        self._runtime, self._pool, self._access = runtime, pool, runtime.settings.discord_access()
        self._chat = Chat("discord", runtime.store, runtime.settings)
        self._client = platform.new_client(self._access)
        self._tree = app_commands.CommandTree(
            self._client, allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False)
        )
        group = app_commands.Group(name="nativelike", description="Opt out, or run the glossary bot")
        for name, command in SUBCOMMANDS.items():
            group.add_command(self._slash(name, command))

        async def explain(interaction: discord.Interaction, message: discord.Message) -> None:
            await self._answer(interaction, "explain", message.content)

        self._tree.add_command(app_commands.ContextMenu(name="Explain", callback=explain))
        for added in (group, self._slash("define", ASKING["define"]), self._slash("check", ASKING["check"])):
            self._tree.add_command(added)
        self._client.setup_hook = self._register  # type: ignore[method-assign]

    async def serve(self) -> None:
        async with self._client:
            gateway = asyncio.create_task(platform.run_gateway(self._client, self._access))
            while not gateway.done() and not self._runtime.stop.is_set():
                if self._client.is_ready():
                    self._runtime.health.ready(NAME)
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

        callback: Any = bare
        if command.argument:
            callback = app_commands.describe(text=f"The {command.argument}")(with_text)
            callback = app_commands.rename(text=command.argument)(callback)
        if name == "mode":
            choices = [app_commands.Choice(name=mode.value, value=mode.value) for mode in Mode]
            callback = app_commands.choices(text=choices)(callback)
        return app_commands.Command(name=name, description=command.about, callback=callback)

    async def _answer(self, interaction: discord.Interaction, name: str, text: str) -> None:
        if interaction.guild_id is None:
            return
        try:
            # Discord allows 3 seconds for this, and accepts it from only one of the bot's processes.
            await interaction.response.defer(ephemeral=True, thinking=True)
        except discord.HTTPException:
            return
        community, moderator = platform.community(interaction.guild_id), self._is_moderator(interaction)
        caller = Caller(community, str(interaction.user.id), str(interaction.channel_id), lambda: moderator)
        reply = await asyncio.wrap_future(self._pool.submit(self._chat.handle, name, caller, text))
        try:
            await interaction.edit_original_response(content=reply, allowed_mentions=discord.AllowedMentions.none())
        except discord.HTTPException as error:
            log.warning("an answer was not delivered", extra={"platform": "discord", "status": error.status})

    def _is_moderator(self, interaction: discord.Interaction) -> bool:
        allowed, member = interaction.permissions, interaction.user
        roles = self._runtime.settings.discord_moderator_roles
        named = isinstance(member, discord.Member) and any(member.get_role(role) for role in roles)
        return named or allowed.administrator or allowed.manage_guild or allowed.manage_messages
