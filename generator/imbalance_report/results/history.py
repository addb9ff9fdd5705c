"""What a build keeps of the report that it replaces."""

from .data import Data
from .follow_up import FollowUp
from .schema import Results

# Two tables are of one kind if this share of their columns is in both.
SHARED_COLUMNS = 0.5


def alike(columns: list[str], others: list[str]) -> bool:
    ours, theirs = set(columns), set(others)
    return len(ours & theirs) >= SHARED_COLUMNS * len(ours | theirs)


def continues(data: Data, earlier: Data) -> bool:
    """Whether it is about the same outcome, in the same kind of table."""
    ours, theirs = (
        (each.target, {*map(str.casefold, each.positive_label.split(", "))})
        for each in (data, earlier)
    )
    return ours == theirs and alike(data.columns_read, earlier.columns_read)


def with_history(results: Results, earlier: Results | None) -> Results:
    """Other rows make a new edition. Other costs, settings or words do not."""
    if earlier is None or not continues(results.data, earlier.data):
        return results
    # A table that was only saved again has another digest, and still gives the same figures.
    same_rows = results.data.sha256 == earlier.data.sha256
    if same_rows or (results.dummy, results.decision) == (earlier.dummy, earlier.decision):
        stamps = {earlier.stamp: results.stamp} if results.decision == earlier.decision else {}
        kept = [
            each.model_copy(update={"stamp": stamps.get(each.stamp, each.stamp)})
            for each in earlier.follow_ups
        ]
        return results.model_copy(update={"editions": earlier.editions, "follow_ups": kept})
    return results.model_copy(update={"editions": [*earlier.editions, earlier.edition]})


def with_follow_up(results: Results, new: FollowUp) -> Results:
    """One of the same name gives up its place."""
    by_name = {each.name.casefold(): each for each in (*results.follow_ups, new)}
    return results.model_copy(update={"follow_ups": list(by_name.values())})
