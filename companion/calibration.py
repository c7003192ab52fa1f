"""The reader that every command and screen uses: the models, and what the user has taught them.

Teaching changes the reader that it is given, so that all who share it see the new set at once.
"""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.folder import damaged_name, write_private
from engine.errors import BadInput, system_cause
from engine.messages import Message, joined, phrase
from vision.reader import Reader
from vision.reading import Picture, Reading
from vision.teaching import lessons
from vision.teaching.fit import teach
from vision.teaching.profile import (
    DamagedProfile,
    Lessons,
    Profile,
    parse_profile,
    profile_as_bytes,
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    accepted: bool
    text: str


def profile_path(data_dir: Path) -> Path:
    return data_dir / "my-set.npz"


def open_reader(data_dir: Path, threads: int = 1) -> Reader:
    """One thread does the least work, which suits a table that is watched all evening. For the
    quickest answer, 0 takes several."""
    reader, profile = Reader(threads=threads), _load(profile_path(data_dir))
    if profile and profile.classifier != reader.classifier.network.digest:
        profile = teach(reader.classifier, profile.lessons).profile
        with suppress(BadInput):  # in a folder that cannot be written, it is fitted at each start
            write_private(profile_path(data_dir), profile_as_bytes(profile))
    reader.profile = profile
    return reader


def _load(path: Path) -> Profile | None:
    """None if no set has been taught. A damaged one is set aside: tiles can be read without it."""
    try:
        try:
            return parse_profile(path.read_bytes(), str(path))
        except DamagedProfile as damage:
            aside = path.rename(damaged_name(path))
            advice = phrase("It is set aside as {name}. Teach your set again.", name=aside.name)
            log.warning(joined(damage.message, advice))
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        raise BadInput(
            Message(
                "set-unusable",
                "Your taught set, {path}, can't be used: {cause}.",
                path=path,
                cause=system_cause(error),
            )
        ) from None
    return None


def teach_from_photos(reader: Reader, pictures: Sequence[Picture], data_dir: Path) -> Outcome:
    """Learn a set that is laid out in order, in place of any set learnt before."""
    return _learn(reader, lessons.from_layout(reader, pictures), data_dir)


def teach_from_corrections(
    reader: Reader, picture: Picture, corrected: Reading, data_dir: Path
) -> Outcome:
    """Add to what is known of the set. This keeps small crops of the picture's tiles."""
    known = reader.profile.lessons if reader.profile else None
    new = lessons.from_corrections(picture, corrected, known)
    if not len(new):
        return Outcome(
            False, Message("nothing-to-learn", "There is nothing new to learn from this picture.")
        )
    return _learn(reader, lessons.merged(known, new), data_dir)


def forget_set(reader: Reader | None, data_dir: Path) -> Outcome:
    path = profile_path(data_dir)
    try:
        path.unlink()
    except FileNotFoundError:
        return Outcome(False, Message("no-set", "No set has been taught."))
    except OSError as error:
        raise BadInput(
            Message(
                "cannot-remove",
                "Cannot remove {path}: {cause}.",
                path=path,
                cause=system_cause(error),
            )
        ) from None
    if reader:
        reader.profile = None
    return Outcome(True, Message("set-forgotten", "Your set is forgotten."))


def _learn(reader: Reader, examples: Lessons, data_dir: Path) -> Outcome:
    taught = teach(reader.classifier, examples)
    if taught.is_worse:
        refusal = Message(
            "teaching-worse",
            "Nothing was changed, as it would make reading worse: "
            "{after:.1%} of test views were read rightly, against {before:.1%} untaught.",
            after=taught.after,
            before=taught.before,
        )
        return Outcome(False, refusal)
    write_private(profile_path(data_dir), profile_as_bytes(taught.profile))
    reader.profile = taught.profile
    learnt = Message.plural(
        "set-learnt",
        "Learnt your set from {count} tile: "
        "{after:.1%} of test views were read rightly, against {before:.1%} untaught.",
        "Learnt your set from {count} tiles: "
        "{after:.1%} of test views were read rightly, against {before:.1%} untaught.",
        len(examples),
        after=taught.after,
        before=taught.before,
    )
    return Outcome(True, learnt)
