"""The referee: is this table legal, was this turn, and if not, why."""

from engine.referee.discard_game import judge_discard_turn
from engine.referee.table import check_played, check_size, check_table, check_tiles_exist, set_aside
from engine.referee.tile_game import judge
from engine.referee.verdict import Fault, FaultCode, Verdict, Win

__all__ = [
    "Fault",
    "FaultCode",
    "Verdict",
    "Win",
    "check_played",
    "check_size",
    "check_table",
    "check_tiles_exist",
    "judge",
    "judge_discard_turn",
    "set_aside",
]
