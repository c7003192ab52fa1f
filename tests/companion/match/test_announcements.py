from companion.match import commands as do
from companion.match.announcements import Announcer, Voice
from companion.snapshot import Snapshot
from engine.game import events
from engine.notation import parse_row
from tests.companion.match.family import Family, layout


class Room:
    def __init__(self, family, voice):
        self.family, self.voice, self.announcer = family, voice, Announcer(family.match)

    def hears(self, seconds=2):
        said = []
        for _ in range(seconds * 4):
            self.family.wait(0.25)
            due = self.announcer.due(self.family.match, self.family.now)
            said += [each.words(self.voice) for each in due]
        return said


def test_turns_time_faults_and_scores_are_each_said_once(store):
    family = Family(store, camera=False, preset="standard")
    room = Room(family, Voice.BRIEF)
    assert room.hears() == []
    family.press(do.EndTurn())
    assert room.hears(70) == ["Ben's turn.", "Ben, 10 seconds left.", "Ben, your time is up."]
    family.lay_by_touch("r1-3")
    family.press(do.EndTurn())
    assert room.hears() == ["The initial meld is worth 6; it needs 30."]
    family.press(do.CountPlay(14))
    assert room.hears() == ["Ben is out!"]
    family.record(events.RoundScored(1, {"Ann": parse_row("r5"), "Ben": (), "Cy": parse_row("J")}))
    assert room.hears() == ["Ben wins the round. Ann: minus 5. Ben: 35. Cy: minus 30."]
    family.record(events.MatchEnded())
    assert room.hears() == ["Ben wins the match!"]


def test_a_turn_that_is_taken_back_at_once_is_not_called(store):
    family = Family(store, camera=False)
    room = Room(family, Voice.FULL)
    family.press(do.EndTurn())
    assert room.announcer.due(family.match, family.now) == []
    family.press(do.EndTurn())
    assert room.hears() == ["Ben drew a tile. Cy's turn."]


def test_a_learners_rack_is_never_spoken(store):
    family = Family(store, camera=False, learners=("Ben",))
    room = Room(family, Voice.FULL)
    family.press(do.ShowRack("Ben", False, Snapshot(layout("o11 o12 o13"))), do.EndTurn())
    assert room.hears() == ["Ann drew a tile. Ben's turn."]
