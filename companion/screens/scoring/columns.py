"""Who stands at the head of each column of a scoreboard: a player, or partners."""

from dataclasses import dataclass, replace

from engine.game import Game, Standing, standings


@dataclass(frozen=True)
class Column:
    players: tuple[str, ...]
    standing: Standing

    @property
    def name(self) -> str:
        return together(self.players)

    @property
    def first(self) -> str:
        return self.players[0]


def together(players: tuple[str, ...]) -> str:
    return " & ".join(players)


def columns(game: Game) -> list[Column]:
    """In the order of the seats. Partners share one, unless they have ever scored apart."""
    standing = {each.player: each for each in standings(game)}
    sides = game.rules.scoring.sides(game.players)
    are_alike = all(
        replace(standing[name], player=side[0]) == standing[side[0]]
        for side in sides
        for name in side
    )
    if len(sides) == len(game.players) or not are_alike or len(standing) > len(game.players):
        return [Column((name,), standing[name]) for name in game.everyone]
    places = sorted(standing[side[0]].place for side in sides)
    return [
        Column(side, replace(standing[side[0]], place=places.index(standing[side[0]].place) + 1))
        for side in sides
    ]
