"""Audited models as they were delivered and at their best, beside our own and today's practice."""

import numpy as np

from ..dataset.dataset import Dataset
from ..policy.policies import AboveHalf
from ..results import Audit, Comparison, Interval, Offer
from .advice import Contest
from .cost_evaluator import CONFIDENCE, SURE
from .evaluator import Graded
from .metrics import roc_auc


def describe_audit(dataset: Dataset, contest: Contest) -> Audit | None:
    """Of the best one."""
    contenders, evaluator, as_used = contest.contenders, contest.evaluator, contest.as_used
    if not contenders.vendors:
        return None
    vendor, scorer = contenders.vendors[0].vendor, contenders.vendors[0].scorer
    kind, scores = vendor.type.kind, dataset.scores[scorer.column][evaluator.graded]
    cutoff, has_scale = contest.model.policy.cutoff(evaluator.costs), kind != "answers"
    [best] = scorer.scores_at(np.array([cutoff])) if cutoff is not None and has_scale else [None]
    oriented = scores if scorer.sign > 0 else 1 - scores
    return Audit(
        column=scorer.column,
        kind=kind,
        reversed=scorer.sign < 0,
        used_cutoff=vendor.cutoff if has_scale else None,
        best_cutoff=best,
        as_used=as_used and as_used.performance,
        as_used_meets_goal=as_used.meets_goal if as_used and evaluator.goal else None,
        as_given=evaluator.rank(oriented[None], probabilities=kind == "probability"),
        own=contest.own and contest.own.performance,
        own_roc_auc=contenders.own and roc_auc(contenders.own.caseload.risks, evaluator.rare),
        own_standing=contest.own and contest.compare(contest.own, contest.model),
        unscored=np.isnan(scores).sum(),
    )


def rank_offers(contest: Contest) -> list[Offer]:
    """Best first. One model with no price and no rival practice needs no ranking."""
    vendors, evaluator = contest.contenders.vendors, contest.evaluator
    if not (len(vendors) > 1 or any(each.vendor.fee or contest.today for each in vendors)):
        return []
    entries: list[tuple[str, str | None, Graded, Graded | None]] = [
        (
            "vendor",
            each.scorer.column,
            evaluator.grade(each.calibrated.caseload),
            evaluator.grade(each.as_used.caseload, AboveHalf(None)) if each.as_used else None,
        )
        for each in vendors
    ]
    leader = entries[0][2]
    entries += [
        (k, None, e, None) for k, e in (("own", contest.own), ("today", contest.today)) if e
    ]
    entries.sort(key=lambda entry: evaluator.merit(entry[2]), reverse=True)

    def standing(one: Graded, other: Graded) -> Comparison | None:
        """Vendors meet in many pairs. The other gaps are judged as the advice judges them."""
        ours = any(each is contest.own or each is contest.today for each in (one, other))
        return None if one is other else evaluator.compare(one, other, CONFIDENCE if ours else SURE)

    return [
        Offer.model_validate(
            {
                "kind": kind,
                "column": column,
                "fee": best.fee,
                "as_used": as_used and as_used.performance,
                "at_best": best.performance,
                "worth": Interval(**{k: v + best.fee for k, v in best.performance.saved}),
                "attained": best.attained,
                "standing": standing(best, entries[0][2]),
                "against_best_vendor": standing(best, leader),
            }
        )
        for kind, column, best, as_used in entries
    ]
