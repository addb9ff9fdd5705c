"""Weigh the scorers and the no-model rules, and say what to do. Nothing else gives advice."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..models.scorers import AsUsed, BaseRate, CalibratedColumn
from ..policy.policies import AboveHalf, Blanket, Policy
from ..results import (
    TOO_FEW_CASES,
    Action,
    Advice,
    Bill,
    Comparison,
    Interval,
    Prices,
    Reason,
    Terms,
    Verdict,
)
from .contenders import Contenders
from .cost_evaluator import whole_counts
from .disclosure import Pools
from .evaluator import Contender, Evaluator, Graded

# Where no common row is flagged, three could be (the rule of three). In a list with room for
# fewer than twice that, they could take most of the places unseen.
FEWEST_COMMON_ROWS_IN_LIST = 6
NO_SAVING = Interval(value=0, low=0, high=0)


def list_too_short(evaluator: Evaluator) -> bool:
    """Whether a sample has too few common rows to show what a list within the capacity holds."""
    weight, places = evaluator.experiment.common_weight, (evaluator.capacity or 1) * evaluator.cases
    return weight > 1 and places < FEWEST_COMMON_ROWS_IN_LIST * weight


def judge(savings: float, low: float, has_skill: bool, evaluator: Evaluator) -> Verdict:
    """The evidence for one scorer against the baseline."""
    if evaluator.experiment.independent_cases <= TOO_FEW_CASES:
        return "too_few_cases"
    if low > 0 and not list_too_short(evaluator):
        return "use"
    # Without skill, an estimate above zero is luck, and not worth a trial.
    return "uncertain" if savings > 0 and has_skill else "do_not_use"


@dataclass(frozen=True)
class Choice:
    action: Action
    reason: Reason
    # On the model that the report is about.
    verdict: Verdict
    # The advised rule. None for a baseline.
    contender: Contender | None = None
    graded: Graded | None = None


@dataclass(frozen=True)
class Contest:
    """The contenders under one set of costs and capacity."""

    contenders: Contenders
    evaluator: Evaluator

    @classmethod
    def discreet(cls, contenders: Contenders, evaluator: Evaluator) -> Self:
        """With costs by row pooled, so that the leading rules' totals stay exact if they can."""
        plain = cls(contenders, evaluator)
        if not evaluator.costs.per_row:
            return plain
        at_half = plain._grade(contenders.model, AboveHalf(evaluator.capacity))
        rules = plain.choice.graded, plain.model, plain.as_used, plain.own, plain.amounts, at_half
        exact = [evaluator.rare, *(rule.flags for rule in rules if rule)]
        return cls(contenders, replace(evaluator, pools=Pools.of(evaluator.costs, exact)))

    @cached_property
    def model(self) -> Graded:
        return self.evaluator.grade(self.contenders.model.caseload)

    @cached_property
    def own(self) -> Graded | None:
        return self._grade(self.contenders.own)

    @cached_property
    def amounts(self) -> Graded | None:
        return self._grade(self.contenders.amounts)

    @cached_property
    def as_used(self) -> Graded | None:
        """Today's practice knows nothing of the capacity that the analyst gave."""
        return self._grade(self.contenders.as_used, AboveHalf(None))

    def _grade(self, contender: Contender | None, policy: Policy | None = None) -> Graded | None:
        return self.evaluator.grade(contender.caseload, policy) if contender else None

    def compare(self, one: Graded, other: Graded) -> Comparison:
        return self.evaluator.pricing.compare(one.draws, other.draws)

    def _proven(self, graded: Graded) -> bool:
        savings = graded.performance.savings
        return judge(savings.value, savings.low, False, self.evaluator) == "use"

    def _within_capacity(self, graded: Graded) -> bool:
        return graded.performance.flagged_share <= (self.evaluator.capacity or 1)

    def _amounts_suffice(self, graded: Graded, has_skill: bool) -> bool:
        """Whether the amounts save, and the scorer adds nothing clear to them."""
        if not self.amounts or self.compare(graded, self.amounts) == "better":
            return False
        saves = self.amounts.performance.savings.value > 0
        return self._proven(self.amounts) or (saves and not has_skill)

    @cached_property
    def choice(self) -> Choice:
        contenders, evaluator, model = self.contenders, self.evaluator, self.model
        savings, own, as_used = model.performance.savings, self.own, self.as_used
        verdict = judge(savings.value, savings.low, contenders.has_skill, evaluator)

        def follow_model(action: Action, reason: Reason) -> Choice:
            return Choice(action, reason, verdict, contenders.model, model)

        if verdict == "too_few_cases":
            return follow_model("collect_more", "too_few_cases")
        if verdict == "uncertain" and list_too_short(evaluator):
            return follow_model("collect_more", "too_few_common_rows")
        keep = (
            as_used
            and self._proven(as_used)
            and self._within_capacity(as_used)
            and (verdict != "use" or self.compare(as_used, model) == "better")
        )
        best = as_used if as_used and keep else model
        if (
            own
            and self._proven(own)
            and self.compare(own, best) == "better"
            and not self._amounts_suffice(own, True)
        ):
            return Choice("use_model", "own_model_better", verdict, contenders.own, own)
        if self._amounts_suffice(best, contenders.has_skill):
            amounts = contenders.amounts, self.amounts
            return Choice("by_amount", "model_adds_nothing", "do_not_use", *amounts)
        if keep:
            return Choice("keep_current", "as_used_is_best", "use", contenders.as_used, as_used)
        if verdict == "uncertain":
            return follow_model("trial", "could_be_luck")
        if verdict == "do_not_use":
            return self._baseline()
        if not contenders.audited:
            return follow_model("use_model", "saves")
        move = as_used and (
            self.compare(model, as_used) == "better" or not self._within_capacity(as_used)
        )
        return follow_model("use_scores", "move_cutoff" if move else "saves")

    def _baseline(self) -> Choice:
        reason: Reason = "no_saving" if self.contenders.has_skill else "no_skill"
        if (self.evaluator.costs.benefit <= 0).all():
            reason = "acting_costs_more"
        nobody = self.evaluator.pricing.baseline == "nobody"
        return Choice("review_nothing" if nobody else "review_everything", reason, "do_not_use")

    @property
    def in_service(self) -> tuple[Contender, Graded]:
        """The advised rule, or else the model that the report is about.

        New rows for an audit bring only its column, so a better model of ours cannot run on them.
        """
        choice = self.choice
        if choice.contender and choice.graded and choice.reason != "own_model_better":
            return choice.contender, choice.graded
        return self.contenders.model, self.model

    @property
    def policy(self) -> Policy:
        """What new rows are flagged by. A model that is not to be used flags none of them."""
        contender, graded = self.in_service
        if self.choice.verdict == "do_not_use" and contender is self.contenders.model:
            return Blanket(self.evaluator.capacity, self.evaluator.pricing.baseline != "nobody")
        return graded.policy

    def advice(self, prices: Prices, audited: tuple[str, bool] | None) -> Advice:
        """`audited` is the audited column, and whether it holds yes/no answers."""
        choice, evaluator, pricing = self.choice, self.evaluator, self.evaluator.pricing
        if not (choice.contender and choice.graded):
            # Acting at random is priced at what it does on average, not at one draw of the lot.
            share = 0 if pricing.baseline == "nobody" else pricing.reach
            rare = evaluator.rare.sum()
            common = evaluator.cases - rare
            sums = pricing.bill(np.ones(len(evaluator.rare), bool), share)
            named = {"baseline": pricing.baseline, "savings": NO_SAVING, "saved": NO_SAVING}
            return Advice(
                action=choice.action,
                reason=choice.reason,
                terms=Terms(kind=pricing.baseline),
                counts=whole_counts(*(n * s for n in (rare, common) for s in (share, 1 - share))),
                bill=Bill.model_validate(sums | named),
            )
        theirs = isinstance(choice.contender.scorer, AsUsed | CalibratedColumn)
        answers = bool(audited and audited[1])
        promised = choice.action != "collect_more"
        return Advice(
            action=choice.action,
            reason=choice.reason,
            column=audited[0] if audited and theirs and promised else None,
            terms=self.terms(choice.contender, choice.graded.policy, prices, answers),
            counts=pricing.counts(choice.graded.flags),
            false_alarms=pricing.false_alarms(choice.graded.flags, evaluator.capacity),
            bill=evaluator.bill(choice.graded) if promised else None,
        )

    def terms(self, contender: Contender, policy: Policy, prices: Prices, answers: bool) -> Terms:
        """A scorer under its policy, in the plainest form that flags the same cases."""
        scorer, cutoff = contender.scorer, self.evaluator.costs.cutoff()
        if isinstance(scorer, AsUsed):
            line = None if answers else scorer.cutoff
            return Terms(kind="answers" if answers else "score", line=line, below=scorer.sign < 0)
        # In batches too small for one place, a case must also clear the policy's bar.
        bar = max(policy.marginal_gain_, 0) if prices.places == 0 else 0
        if isinstance(scorer, BaseRate):
            risk = scorer.rate_
            if prices.false_alarm.column or prices.catch.column:
                return Terms(kind="gain", line=bar or None, risk=risk)
            needed = (prices.false_alarm.amount * (1 - risk) + bar) / risk
            line = (needed + prices.catch.amount) / prices.success_rate
            return Terms(kind="amount", line=line, risk=risk)
        if cutoff is None:
            return Terms(kind="gain", line=bar or None)
        cutoff = policy.marginal_risk_ if bar else cutoff
        if isinstance(scorer, CalibratedColumn):
            [line] = scorer.scores_at(np.array([cutoff]))
            if line is not None and answers:
                return Terms(kind="answers", below=scorer.sign < 0)
            if line is not None:
                return Terms(kind="score", line=line, below=scorer.sign < 0)
        return Terms(kind="risk", line=cutoff)
