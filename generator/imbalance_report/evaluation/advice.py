"""Weigh the scorers and the no-model rules, and say what to do. Nothing else gives advice."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..models.scorers import AsUsed, BaseRate, CalibratedColumn
from ..policy.policies import AboveHalf, AboveLine, Blanket, Matched, Policy
from ..results import (
    KEEPS_ENOUGH,
    TOO_FEW_CASES,
    Action,
    Advice,
    Baseline,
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
        rules = plain.choice.graded, plain.model, plain.today, plain.as_used, plain.own
        exact = [
            evaluator.rare,
            *(r.flags for r in (*rules, plain.amounts, at_half, plain.simple) if r),
        ]
        return cls(contenders, replace(evaluator, pools=Pools.of(evaluator.costs, exact)))

    @cached_property
    def model(self) -> Graded:
        return self.evaluator.grade(self.contenders.model.caseload)

    @cached_property
    def own(self) -> Graded | None:
        return self._grade(self.contenders.own)

    @cached_property
    def amounts(self) -> Graded | None:
        """By the amounts alone, where they differ. No goal can be met that way."""
        by_row = self.evaluator.costs.per_row and not self.evaluator.goal
        return self._grade(self.contenders.base_rate) if by_row else None

    @cached_property
    def simple(self) -> Graded | None:
        return self._grade(self.contenders.simple, Matched(self.evaluator.capacity))

    @cached_property
    def today(self) -> Graded | None:
        """Within the capacity."""
        return self._grade(self.contenders.today, self.evaluator.current_policy)

    @cached_property
    def as_used(self) -> Graded | None:
        """An audited model's cut-off knows nothing of the capacity that the analyst gave."""
        return self._grade(self.contenders.as_used, AboveHalf(None))

    def _grade(self, contender: Contender | None, policy: Policy | None = None) -> Graded | None:
        return self.evaluator.grade(contender.caseload, policy) if contender else None

    def compare(self, one: Graded, other: Graded) -> Comparison:
        return self.evaluator.compare(one, other)

    @cached_property
    def _baseline_will_do(self) -> bool:
        """Whether a rule must save money, as it must unless only it can meet the goal."""
        goal, pricing = self.evaluator.goal, self.evaluator.pricing
        if goal is None or not goal.priced:
            return goal is None
        if self.today and pricing.follows_today:
            return self.today.meets_goal
        return goal.met_by_lot(0 if pricing.baseline == "nobody" else pricing.reach)

    def _verdict(self, graded: Graded, has_skill: bool) -> Verdict:
        result, evaluator = graded.performance, self.evaluator
        if not graded.meets_goal:
            return judge(1, 0, has_skill, evaluator)
        if self._baseline_will_do or not graded.attained:
            return judge(result.savings.value, result.savings.low, has_skill, evaluator)
        lead = graded.attained.precision - result.rate if has_skill else 0
        return judge(lead, lead, has_skill, evaluator)

    def _proven(self, graded: Graded) -> bool:
        return self._verdict(graded, True) == "use"

    def _within_capacity(self, graded: Graded) -> bool:
        return graded.performance.flagged_share <= (self.evaluator.capacity or 1)

    def _amounts_suffice(self, graded: Graded, has_skill: bool) -> bool:
        """Whether the amounts save, and the scorer adds nothing clear to them."""
        if not self.amounts or self.compare(graded, self.amounts) == "better":
            return False
        saves = self.amounts.performance.savings.value > 0
        return self._proven(self.amounts) or (saves and not has_skill)

    def _simple_rule_suffices(self) -> bool:
        """Whether it is proven, and does as well as our own model."""
        simple, model = self.simple, self.model
        if not (simple and self.contenders.has_skill) or self.contenders.audited:
            return False
        saved = model.performance.saved.value
        close = simple.performance.saved.value >= saved - (1 - KEEPS_ENOUGH) * abs(saved)
        ties = self.compare(simple, model) != "worse" and (close or self.evaluator.goal_only)
        return ties and self._proven(simple)

    @cached_property
    def choice(self) -> Choice:
        contenders, evaluator, model = self.contenders, self.evaluator, self.model
        own, as_used, today = self.own, self.as_used, self.today
        verdict = self._verdict(model, contenders.has_skill)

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
        ours = (
            own
            and self._proven(own)
            and (self.compare(own, best) == "better" or not best.meets_goal)
            and not self._amounts_suffice(own, True)
        )
        best = own if own and ours else best
        # Without a goal, today's practice is weighed as a baseline.
        if today and evaluator.goal and today.meets_goal:
            proven = ours or keep or verdict == "use"
            if not (proven and self.compare(best, today) == "better"):
                return Choice(
                    "keep_current", "today_is_best", "do_not_use", contenders.today, today
                )
        if ours:
            return Choice("use_model", "own_model_better", verdict, contenders.own, own)
        if self._amounts_suffice(best, contenders.has_skill):
            amounts = contenders.base_rate, self.amounts
            return Choice("by_amount", "model_adds_nothing", "do_not_use", *amounts)
        if keep:
            return Choice("keep_current", "as_used_is_best", "use", contenders.as_used, as_used)
        if verdict != "do_not_use" and self._simple_rule_suffices():
            return Choice(
                "use_simple_rule", "needs_no_software", verdict, contenders.simple, self.simple
            )
        if verdict == "uncertain" and not model.meets_goal:
            return follow_model("goal_out_of_reach", "goal_too_high")
        if verdict == "uncertain":
            return follow_model("trial", "could_be_luck")
        if verdict == "do_not_use":
            return self._baseline()
        reason: Reason = "saves" if self._baseline_will_do else "meets_goal"
        if not contenders.audited:
            return follow_model("use_model", reason)
        move = as_used and (
            self.compare(model, as_used) == "better" or not self._within_capacity(as_used)
        )
        return follow_model("use_scores", "move_cutoff" if move else reason)

    def _baseline(self) -> Choice:
        contenders, evaluator, pricing = self.contenders, self.evaluator, self.evaluator.pricing
        reason: Reason = "no_saving" if contenders.has_skill else "no_skill"
        if evaluator.goal and not (self._baseline_will_do and self.model.meets_goal):
            everybody = evaluator.goal.met_by_lot(pricing.reach)
            graded = self._grade(contenders.base_rate, Blanket(evaluator.capacity, bool(everybody)))
            action: Action = "review_everything" if everybody else "goal_out_of_reach"
            reason = "meets_goal" if everybody else "no_skill"
            return Choice(action, reason, "do_not_use", contenders.base_rate, graded)
        if pricing.follows_today:
            return Choice(
                "keep_current", "today_is_best", "do_not_use", contenders.today, self.today
            )
        if (evaluator.costs.benefit <= 0).all():
            reason = "acting_costs_more"
        nobody = pricing.baseline == "nobody"
        return Choice("review_nothing" if nobody else "review_everything", reason, "do_not_use")

    @property
    def in_service(self) -> tuple[Contender, Graded]:
        """The advised rule, or else the model that the report is about.

        New rows for an audit bring only its column, so a better model of ours cannot run on them.
        The simple rule runs when it is asked for.
        """
        choice = self.choice
        if choice.reason == "own_model_better" and choice.verdict == "do_not_use":
            choice = self._baseline()
        apart = choice.reason in ("own_model_better", "needs_no_software")
        if choice.contender and choice.graded and not apart:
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
        theirs &= choice.contender is not self.contenders.today
        answers = bool(audited and audited[1])
        promised = choice.action != "collect_more"
        return Advice(
            action=choice.action,
            reason=choice.reason,
            column=audited[0] if audited and theirs and promised else None,
            terms=self.terms(choice.contender, choice.graded.policy, prices, answers),
            counts=pricing.counts(choice.graded.flags),
            false_alarms=pricing.false_alarms(choice.graded.flags, evaluator.capacity),
            bill=evaluator.bill(choice.graded) if promised and not evaluator.goal_only else None,
        )

    def terms(self, contender: Contender, policy: Policy, prices: Prices, answers: bool) -> Terms:
        """A scorer under its policy, in the plainest form that flags the same cases."""
        scorer, cutoff = contender.scorer, policy.cutoff(self.evaluator.costs)
        if contender is self.contenders.today:
            return Terms(kind="current_limited" if policy.capacity else "current")
        if isinstance(policy, Matched):
            return Terms(kind="lines")
        if isinstance(policy, Blanket):
            everybody: Baseline = "random" if (policy.capacity or 1) < 1 else "everybody"
            return Terms(kind=everybody if policy.everybody else "nobody")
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
        if isinstance(policy, AboveLine) and cutoff is None:
            name = "sure_risk" if policy.form == "or_if_it_pays" else "least_risk"
            return Terms.model_validate({"kind": "gain", name: policy.line})
        if cutoff is None:
            return Terms(kind="gain", line=bar or None)
        cutoff = max(policy.marginal_risk_, cutoff) if prices.places == 0 else cutoff
        if isinstance(scorer, CalibratedColumn):
            [line] = scorer.scores_at(np.array([cutoff]))
            if line is not None and answers:
                return Terms(kind="answers", below=scorer.sign < 0)
            if line is not None:
                return Terms(kind="score", line=line, below=scorer.sign < 0)
        return Terms(kind="risk", line=cutoff)
