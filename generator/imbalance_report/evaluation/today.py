"""What changes against the flags that the team raises today."""

from ..models.scorers import AsUsed
from ..policy.policies import AboveHalf
from ..results import Today
from .advice import Contest


def describe_today(contest: Contest) -> Today | None:
    contender, kept, evaluator = contest.contenders.today, contest.today, contest.evaluator
    if not (contender and kept and isinstance(contender.scorer, AsUsed)):
        return None
    choice, pricing, rare = contest.choice, evaluator.pricing, evaluator.rare
    today = evaluator.grade(contender.caseload, AboveHalf(None))
    advised = choice.contender is not contender
    other = contest.model
    if advised:
        other = choice.graded or evaluator.grade(
            contest.contenders.base_rate.caseload, contest.policy
        )
    gaps = [ours[1] - theirs[1] for ours, theirs in zip(other.draws, today.draws, strict=True)]
    caught, alarms = kept.flags & rare, kept.flags & ~rare
    return Today(
        column=contender.scorer.column,
        performance=today.performance,
        attained=today.attained,
        within_limit=pricing.counts(kept.flags),
        benefit=pricing.gains[caught].sum() / (caught.sum() or 1),
        false_alarm=abs(pricing.gains[alarms].sum()) / (pricing.weights[alarms].sum() or 1),
        other=pricing.counts(other.flags),
        other_is_advised=advised,
        saved=pricing.interval(today.performance.cost - other.performance.cost, gaps),
        more_caught=pricing.change(other.flags, today.flags, [1]),
        more_flagged=pricing.change(other.flags, today.flags, [0, 1]),
        only_today=(today.flags & ~other.flags & rare).sum(),
        only_other=(other.flags & ~today.flags & rare).sum(),
    )
