"""What programs can rely on: the commands' options, the routes, and a warehouse's answers."""

import typer.main

from webominer.cli import COMMANDS, build_app
from webominer.web.app import create_app

QUESTIONS = (
    "export offers",
    "export history",
    "shop list",
    "runs",
    "watch list",
    "notify list",
    "matches --decided",
    "quarantine --all",
    "wrapper list",
    "export papers_example",
)


def command_options(command=None, name="webominer"):
    """Each command's parameters, by every spelling. Arguments go by their place."""
    command = command or typer.main.get_command(build_app(COMMANDS))
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    found = {
        name: {
            spelling: {"required": each.required, "flag": getattr(each, "is_flag", False), "envvar": each.envvar}
            for each in command.params
            for spelling in ([f"#{arguments.index(each)}"] if each in arguments else each.opts + each.secondary_opts)
        }
    }
    for inner_name, inner in getattr(command, "commands", {}).items():
        found |= command_options(inner, f"{name} {inner_name}")
    return found


def openapi():
    return create_app(None).openapi()
