"""`tilesight rules`: the rule sets in plain words."""

import argparse
import json

from companion.commands.arguments import load_rules
from engine.rules import PRESETS, STANDARD, Rules, describe, settings_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="a rule set or a TOML file to explain in full")
    parser.add_argument("--rules", metavar="NAME", help="the same")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one line of JSON")
    form.add_argument("--toml", action="store_true", help="print a file of house rules to edit")


def run(args: argparse.Namespace) -> int:
    name = args.name or args.rules
    rules = load_rules(name) if name else STANDARD
    if args.toml:
        print(_as_toml(rules))
    elif args.json:
        listing = {"rules": [_as_json(preset) for preset in PRESETS.values()]}
        print(json.dumps(_as_json(rules) if name else listing))
    elif name:
        print(_in_words(rules, {}))
    else:
        print(_in_words(STANDARD, {}), "\nThe others differ from it as follows.", sep="\n")
        for preset in list(PRESETS.values())[1:]:
            print(f"\n{_in_words(preset, describe(STANDARD))}")
        print(
            "\nFor house rules: tilesight rules NAME --toml > house.toml, then --rules house.toml"
        )
    return 0


def _in_words(rules: Rules, known: dict[str, str]) -> str:
    points = [text for field, text in describe(rules).items() if text != known.get(field)]
    return "\n  ".join([f"{rules.name}: {rules.summary}", *(points or ["It plays the same."])])


def _as_json(rules: Rules) -> dict[str, object]:
    return {**settings_of(rules), "in_words": describe(rules)}


def _as_toml(rules: Rules) -> str:
    settings = settings_of(rules)
    lines = ['name = "house rules"', f"variant = {json.dumps(settings['variant'])}"]
    for field, text in describe(rules).items():
        if field != "variant":
            lines.append(f"\n# {text}\n{field} = {json.dumps(settings[field])}")
    return "\n".join(lines)
