import json
from typing import Annotated

import typer

from nativelike.workers.cli import options
from nativelike.workers.cli.commands.scan import Output


def register(app: typer.Typer) -> None:
    app.command()(define)


def define(
    words: Annotated[list[str], typer.Argument(metavar="WORDS", help="An expression, a question or a sentence.")],
    language: Annotated[
        str, typer.Option(metavar="L", help="Also give meanings in es, pt-BR, de, fr, ru, tr, ja or zh-Hans.")
    ] = "off",
    format: Annotated[Output, typer.Option(help="jsonl is one line, as GET /v1/define gives.")] = Output.TEXT,
    model: options.Model = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Say what an expression means, however it is inflected or mistyped."""
    from rich.console import Console
    from rich.text import Text

    from nativelike.model import NativelikeError
    from nativelike.model.glossary.translations import chosen_language
    from nativelike.workers.answers.defining import defined
    from nativelike.workers.answers.reference import Reference
    from nativelike.workers.answers.wording import Wording

    if not (query := " ".join(words).strip()):
        raise NativelikeError("give a word, a phrase or a sentence")
    chosen = chosen_language(language)
    reference = Reference(options.load_settings(config, set_, model=model).model, language=chosen)
    if format is Output.JSONL:
        print(json.dumps({"senses": [sense.to_dict() for sense in reference.define(query)]}))
        return
    message = Wording(chosen).defined(defined(reference, query, reference.find(query)))
    rows = (Text.assemble((row.lead, "bold"), ": ", "\n  ".join(row.lines)) for row in message.rows)
    console = Console(highlight=False, soft_wrap=True)
    for part in filter(None, (Text(message.heading), *rows, Text(message.ending, style="dim"))):
        console.print(part)
