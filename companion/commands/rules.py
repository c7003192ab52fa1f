"""`tilesight rules`: the rule sets in plain words."""

import argparse
import json

from companion.commands.arguments import add_box_argument, chosen_rules
from companion.commands.terminal import in_words, json_line
from engine.errors import BadInput
from engine.messages import Message, joined, phrase
from engine.rules import PRESETS, STANDARD, Rules, describe, settings_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", help=phrase("a rule set or a TOML file to explain in full")
    )
    parser.add_argument("--rules", metavar="NAME", help=phrase("the same"))
    add_box_argument(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help=phrase("print one line of JSON"))
    form.add_argument(
        "--toml", action="store_true", help=phrase("print a file of house rules to edit")
    )


def run(args: argparse.Namespace) -> int:
    if args.name and args.rules not in (None, args.name):
        raise BadInput(Message("two-rule-sets", "Name one rule set, with or without --rules."))
    is_chosen = args.name or args.rules or args.box
    rules = chosen_rules(
        argparse.Namespace(rules=args.name or args.rules or STANDARD.name, box=args.box)
    )
    if args.toml:
        print(_as_toml(rules))
    elif args.json:
        listing = {"rules": [_as_json(preset) for preset in PRESETS.values()]}
        print(json_line(_as_json(rules) if is_chosen else listing))
    elif is_chosen:
        print(_in_words(rules, {}))
    else:
        paragraphs = [_in_words(STANDARD, {}), phrase("The others differ from it as follows.")]
        paragraphs += [_in_words(each, describe(STANDARD)) for each in list(PRESETS.values())[1:]]
        advice = phrase(
            "For house rules: tilesight rules NAME --toml > house.toml, then --rules house.toml"
        )
        print(joined(*paragraphs, advice, between="\n\n"))
    return 0


def _in_words(rules: Rules, known: dict[str, str]) -> str:
    points = [text for field, text in describe(rules).items() if text != known.get(field)]
    heading = joined(rules.name, rules.summary, between=": ")
    return joined(heading, *(points or [phrase("It plays the same.")]), between="\n  ")


def _as_json(rules: Rules) -> dict[str, object]:
    return {**settings_of(rules), "in_words": describe(rules)}


def _as_toml(rules: Rules) -> str:
    settings = settings_of(rules)
    lines = ['name = "house rules"', f"variant = {json.dumps(settings['variant'])}"]
    for field, text in describe(rules).items():
        if field != "variant":
            lines.append(f"\n# {in_words(text)}\n{field} = {json.dumps(settings[field])}")
    return "\n".join(lines)
