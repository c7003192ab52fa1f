"""The joker rules that a turn breaks, under the tracing of its tiles that breaks fewest."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import reduce
from math import prod
from operator import or_

from engine.jokers import Duty, JokerDuties, TableJoker, Way, duties_of, ways_to_read, ways_to_trace
from engine.messages import Message
from engine.referee.verdict import Fault, FaultCode
from engine.rules import Rules
from engine.tiles import (
    JOKERS,
    Row,
    Table,
    Tile,
    jokers_in,
    sorted_tiles,
    tiles_of,
)
from engine.words import listed, row_in_words

MOST_COMPARISONS = 5_000  # of tracings; past that, the player has the benefit of the doubt

Role = tuple[int, int]  # what a row does: the duties that it meets, and its jokers from the rack
Casting = dict[int, Role]  # by the row's index


def joker_faults(before: Table, after: Table, played: Row, rules: Rules) -> list[Fault]:
    # Most turns are legal, and show it at once with the rows that lie as they did left out.
    old, new = Counter(before), Counter(after)
    changed = tuple((old - new).elements()), tuple((new - old).elements())
    return _fewest_faults(*changed, played, rules) and _fewest_faults(before, after, played, rules)


def _fewest_faults(before: Table, after: Table, played: Row, rules: Rules) -> list[Fault]:
    asked = duties_of(rules)
    if not asked or not jokers_in(tiles_of(before)):
        return []
    outcomes = []
    for read_as in ways_to_read(before, rules.melds):
        duties = JokerDuties(before, played, asked, rules.melds, read_as)
        outcomes.append(_traced_faults(duties, after, played))
        if not outcomes[-1]:
            break
    return min(outcomes, key=len)


def _traced_faults(duties: JokerDuties, after: Table, played: Row) -> list[Fault]:
    tracer = _Tracer(duties, after, played)
    castings = sorted(tracer.castings(), key=tracer.rank)
    casting = next(filter(tracer.has_enough_copies, castings), {})
    faults = (fault for joker in duties.jokers for fault in _faults(joker, casting, duties, after))
    return list(dict.fromkeys(faults))  # two jokers of one meld break its lock only once


class _Tracer:
    def __init__(self, duties: JokerDuties, after: Table, played: Row) -> None:
        self.duties, self._after, self._played = duties, after, played
        self._comparisons = 0
        concerned = set(JOKERS)
        if duties.asked & (Duty.REPLACED | Duty.MELD_TOGETHER):
            concerned.update(tiles_of(duties.before[joker.row] for joker in duties.jokers))
        self._roles = {
            index: self._trace(row, watched=())
            for index, row in enumerate(after)
            if concerned.intersection(row)
        }
        self._untouched = [index for index in self._roles if after[index] in duties.before]
        # Multiplying the PLACED bits of some jokers by duties gives those jokers' bits of them.
        self._bound = duties.bits(Duty.PLACED, [joker for joker in duties.jokers if joker.meanings])
        self._asked, self._locks = int(duties.asked), duties.bits(duties.asked & Duty.MELD_TOGETHER)

    def castings(self) -> list[Casting]:
        """Each choice of a role for every row by which no joker lies in two places."""
        found: list[tuple[Casting, int, int]] = [({}, 0, 0)]
        from_rack, placed = len(jokers_in(self._played)), self.duties.placed
        for index, roles in self._roles.items():
            found = [
                (casting | {index: (meets, jokers)}, met | meets, used + jokers)
                for casting, met, used in found
                for meets, jokers in roles
                if not met & meets & placed and used + jokers <= from_rack
            ]
        return [casting for casting, _, _ in found]

    def rank(self, casting: Casting) -> tuple[int, int, int]:
        """How many duties are not met; how many of those would be blamed on a row that lies as it
        did; and how many tracings there may be to compare."""
        met = reduce(or_, [meets for meets, _ in casting.values()], 0)
        unmet = ((met & self._bound) * self._asked | self._locks) & ~met
        resting = reduce(or_, [casting[index][0] for index in self._untouched], 0) & self._bound
        tracings = prod([len(self._roles[index][role]) for index, role in casting.items()])
        return unmet.bit_count(), (unmet & resting * self._asked).bit_count(), tracings

    def has_enough_copies(self, casting: Casting) -> bool:
        if self._agree([], sorted((self._roles[i][role] for i, role in casting.items()), key=len)):
            return True
        # A row may yet give way, by taking a copy that it did not wish for.
        rows = [self._after[index] for index in casting]
        shared = {tile for tile, count in Counter(tiles_of(rows)).items() if count > 1}
        ways = [self._trace(self._after[i], shared)[role] for i, role in casting.items()]
        return self._agree([], sorted(ways, key=len))

    def _agree(self, chosen: list[Way], choices: list[list[Way]]) -> bool:
        self._comparisons += 1
        if self._comparisons > MOST_COMPARISONS:
            return True
        if self.duties.contested(chosen, self._played):
            return False
        return not choices or any(self._agree([*chosen, way], choices[1:]) for way in choices[0])

    def _trace(self, row: Row, watched: Collection[Tile]) -> dict[Role, list[Way]]:
        melds = self.duties.melds.readings(row)
        read = [(meld.tiles, meld.joker_meanings) for meld in melds] if melds else [(row, None)]
        ways = (
            w
            for tiles, meanings in read
            for w in ways_to_trace(tiles, meanings, self.duties, watched)
        )
        roles: dict[Role, list[Way]] = {}
        for way in sorted(dict.fromkeys(ways), key=lambda way: len(way.claims)):
            roles.setdefault((way.duties, way.rack_jokers), []).append(way)
        return roles


def _faults(
    joker: TableJoker, casting: Casting, duties: JokerDuties, after: Table
) -> Iterator[Fault]:
    def rows_meeting(duty: Duty) -> tuple[int, ...]:
        return tuple(index for index, (meets, _) in casting.items() if meets & joker.bit(duty))

    def lacks(duty: Duty) -> bool:
        return duty in duties.asked and not rows_meeting(duty)

    if not joker.meanings:  # it lay in a row that was no meld
        return
    old = duties.before[joker.row]
    if lacks(Duty.MELD_TOGETHER):
        yield Fault(
            FaultCode.JOKER_MELD_LOCKED,
            Message(
                "joker-meld-locked",
                "{meld:capital} holds a joker, so its other tiles must stay together.",
                meld=row_in_words(old),
            ),
            tuple(index for index, row in enumerate(after) if set(row) & set(old) - set(JOKERS)),
            old,
        )
    home = rows_meeting(Duty.PLACED)
    if not home:  # it was taken, which is a fault of another kind
        return
    new = after[home[0]]
    if lacks(Duty.REPLACED):
        stood_for = listed((tile.words for tile in sorted_tiles(joker.meanings)), "or")
        message = Message(
            "joker-not-replaced",
            "The joker freed from {old} must be replaced there by {tiles} from the rack.",
            old=row_in_words(old),
            tiles=stood_for,
        )
        yield Fault(FaultCode.JOKER_NOT_REPLACED, message, home, (joker.tile,))
    if lacks(Duty.IN_NEW_MELD):
        message = Message(
            "joker-not-in-new-meld",
            "The joker freed from {old} must go into a new meld, and {new} is not new: "
            "three of its tiles lay together before.",
            old=row_in_words(old),
            new=row_in_words(new),
        )
        yield Fault(FaultCode.JOKER_NOT_IN_NEW_MELD, message, home, (joker.tile,))
    elif lacks(Duty.WITH_RACK_TILES):
        message = Message(
            "joker-needs-rack-tiles",
            "The joker freed from {old} must be melded with two tiles from the rack, "
            "and {new} has fewer.",
            old=row_in_words(old),
            new=row_in_words(new),
        )
        yield Fault(FaultCode.JOKER_NEEDS_RACK_TILES, message, home, (joker.tile,))
