"""Slow, plain versions of the solver and the joker rules, and small positions to try them on."""

from collections import Counter
from functools import cache
from itertools import chain, combinations, permutations, product

from engine.melds import HIGH_ONE
from engine.rules import JokerRelease, JokerReuse
from engine.tiles import (
    JOKER,
    MIRROR,
    NUMBERS,
    Colour,
    Tile,
    jokers_in,
    sorted_tiles,
    tiles_of,
    without,
)

RACK = None


def small_position(random, rules, most_tiles=12):
    """A table and a rack, crowded into a few numbers so that the tiles have much to do together."""
    high_one = HIGH_ONE in rules.melds.places
    lowest = random.choice([8, 8, 10, 11, 12] if high_one else [1, 4, 7, 7])
    colours = random.sample(list(Colour), random.choice([1, 2, 3, 4, 4]))
    span = range(lowest, lowest + 7) if len(colours) < 3 else range(lowest + 3, lowest + 7)
    if high_one and len(colours) > 2:
        span = random.choice([range(11, 15), range(12, 16), range(12, 18)])
    numbers = [_number(place) for place in span]
    pool = [t for t in rules.tiles if t is JOKER or (t.colour in colours and t.number in numbers)]
    table = []
    for _ in range(random.randint(0, 5)):
        if len(colours) > 2 and random.random() < 0.6:
            number = random.choice(numbers)
            row = [Tile(c, number) for c in random.sample(colours, random.randint(3, len(colours)))]
        else:
            first = random.choice(span[:-2])
            colour = random.choice(colours)
            row = [
                Tile(colour, _number(n)) for n in range(first, random.randint(first + 3, span.stop))
            ]
        for place in random.sample(range(len(row)), random.choice([0, 1, 1, 1, 2])):
            row[place] = JOKER
        fits = not without(row, pool) and rules.melds.is_meld(row)
        if fits and len(tiles_of(table)) + len(row) < most_tiles - 1:
            pool = list(without(pool, row))
            table.append(tuple(row))
    size = min(random.randint(1, 7), most_tiles - len(tiles_of(table)), len(pool))
    return tuple(table), tuple(random.sample(pool, size))


def small_twist_position(random, rules, most_tiles=8):
    """Likewise, with some jokers of any kind."""
    lowest, colours = (
        random.choice([1, 6, 9]),
        random.sample(list(Colour), random.choice([1, 2, 3])),
    )
    numbers = range(lowest, lowest + random.choice([2, 3, 5]))
    pool = [tile for tile in rules.tiles if tile.colour in colours and tile.number in numbers]
    pool += random.sample(jokers_in(rules.tiles), random.randint(1, 4))
    tiles = tuple(random.sample(pool, min(len(pool), most_tiles)))
    table = []
    for _ in range(random.randint(0, 2)):
        if rows := [row for row in every_meld(tiles, rules.melds) if len(row) < len(tiles)]:
            table.append(random.choice(rows))
            tiles = without(tiles, table[-1])
    return tuple(table), tiles


def every_meld(tiles, melds):
    """Asks the referee about every row whose numbered tiles rise, and fall after a mirror."""

    def rows(row, last, left):
        if len(row) > 2 and melds.is_meld(row):
            yield row
        for tile in dict.fromkeys(left):
            rank = tile.number, tile.face
            if tile.is_joker:
                yield from rows(
                    (*row, tile), None if tile is MIRROR else last, without(left, [tile])
                )
            elif not last or (rank < last if MIRROR in row else rank > last):
                yield from rows((*row, tile), rank, without(left, [tile]))

    return list(rows((), None, sorted_tiles(tiles)))


def _number(place):
    return (place - 1) % len(NUMBERS) + 1


def _arrangements(tiles, melds):
    """A function that gives every way to lay all of some of these, sorted, in melds."""
    special = every_meld(tiles, melds) if any(tile.kind for tile in tiles) else []

    @cache
    def of(tiles):
        if not tiles:
            return [()]
        rows = [row for row in special if tiles[0] in row and not without(row, tiles)]
        rows += _melds_holding(tiles[0], tiles, melds)
        found = {
            tuple(sorted((meld, *rest), key=str))
            for meld in set(rows)
            for rest in of(without(tiles, meld))
        }
        return sorted(found, key=str)

    return of


def _melds_holding(tile, tiles, melds):
    if tile.is_joker:
        return
    spans = [
        [Tile(tile.colour, _number(n)) for n in range(first, last + 1)]
        for first in NUMBERS
        for last in range(first + 2, melds.places.stop)
    ] + [
        [Tile(colour, tile.number) for colour in colours]
        for size in (3, 4)
        for colours in combinations(Colour, size)
        if tile.colour in colours
    ]
    for span in spans:
        if tile in span and len(without(span, tiles)) <= tiles.count(JOKER):
            for meld in product(*([t] if t is tile else [t, JOKER] for t in span)):
                if not without(meld, tiles):
                    yield meld


def turns(table, rack, melds):
    """Every table that holds the old tiles and some of the rack, whatever the rules say to it."""
    arrangements = _arrangements(tiles_of(table) + rack, melds)
    for count in range(len(rack), 0, -1):
        for played in dict.fromkeys(combinations(sorted_tiles(rack), count)):
            for after in arrangements(sorted_tiles(tiles_of(table) + played)):
                yield played, after


def is_legal(table, after, rules, opening):
    discard = JOKER if rules.turn.kept_back else None
    return rules.turn.judge(table, after, opening=opening, discard=discard).legal


def most_weight(table, rack, rules, opening, weights):
    best = 0
    for played, after in turns(table, rack, rules.melds):
        weight = sum(weights[tile.face] for tile in played)
        if weight > best and is_legal(table, after, rules, opening):
            best = weight
    return best


def obeys_joker_rules(before, after, rules):
    """Try every way to say which real tile is which."""
    places = [(row, place) for row, tiles in enumerate(after) for place in range(len(tiles))]
    old = [(row, place) for row, tiles in enumerate(before) for place in range(len(tiles))]
    faces = list(Counter(tiles_of(after)).items())
    choices = []
    for face, count in faces:
        copies = [(row, place) for row, place in old if before[row][place] is face]
        choices.append(set(permutations(copies + [RACK] * (count - len(copies)))))
    was = product(*(_by_reading(row, rules) for row in before))
    now = product(*(list(chain(*_by_reading(row, rules))) for row in after))
    for chosen, old_meanings, meanings in product(product(*choices), was, now):
        queues = {face: list(copies) for (face, _), copies in zip(faces, chosen, strict=True)}
        origins = {(row, place): queues[after[row][place]].pop() for row, place in places}
        if _obeys(before, after, old_meanings, meanings, origins, rules):
            return True
    return False


def _by_reading(row, rules):
    """For each reading of the row, the rows of numbered tiles that it can stand for."""
    found = []
    for meld in rules.melds.readings(row):
        found.append([])
        for stood_for in product(*meld.joker_meanings):
            jokers = list(stood_for)
            faces = tuple(jokers.pop(0) if tile is JOKER else tile for tile in meld.tiles)
            if len(set(faces)) == len(faces):
                found[-1].append(faces if meld.tiles == row else faces[::-1])
    return found


def _obeys(before, after, old_meanings, meanings, origins, rules):
    def others(row, old_row, but):
        """The tiles of an old row that now lie in this one."""
        held = [o for (r, _), o in origins.items() if r == row and o and o[0] == old_row]
        return [o for o in held if o != but and not (lock and before[o[0]][o[1]] is JOKER)]

    lock = rules.locked_joker_melds
    replacements = []
    for (row, place), origin in origins.items():
        if origin is RACK or after[row][place] is not JOKER:
            continue
        old = before[origin[0]]
        numbered = len(old) - old.count(JOKER)
        if lock and all(len(others(r, origin[0], None)) < numbered for r in range(len(after))):
            return False
        stood_for = {faces[origin[1]] for faces in old_meanings[origin[0]]}
        if meanings[row][place] in stood_for and others(row, origin[0], origin):
            continue
        here = [o and o[0] for (r, _), o in origins.items() if r == row]
        is_new = all(o is RACK or here.count(o) < 3 for o in here)
        if rules.joker_reuse is not JokerReuse.ANY_MELD and not is_new:
            return False
        if rules.joker_reuse is JokerReuse.TWO_RACK_TILES and here.count(RACK) < 2:
            return False
        if rules.joker_release is JokerRelease.RACK_TILE:
            replacements.append(
                [
                    (r, p)
                    for (r, p), o in origins.items()
                    if o is RACK and after[r][p] in stood_for and others(r, origin[0], origin)
                ]
            )
    return any(len(set(each)) == len(each) for each in product(*replacements))
