"""The words for the analysis's codes."""

from .language import N_

VERDICTS = {
    "use": N_("Use it"),
    "uncertain": N_("Not proven"),
    "do_not_use": N_("Do not use it"),
    "too_few_cases": N_("Too few cases"),
}
# By reason or else by action: the badge's words, and its tone in the stylesheet.
BADGES = {
    "use_model": (N_("Use it"), "use"),
    "use_simple_rule": (N_("A simple rule will do"), "use"),
    "use_scores": (N_("Use it"), "use"),
    "keep_current": (N_("Keep it"), "use"),
    "today_is_best": (N_("Keep today’s practice"), "instead"),
    "goal_out_of_reach": (N_("Goal out of reach"), "do_not_use"),
    "move_cutoff": (N_("Change its use"), "instead"),
    "own_model_better": (N_("You can do better"), "instead"),
    "by_amount": (N_("No model needed"), "instead"),
    "trial": (N_("Not proven"), "uncertain"),
    "review_nothing": (N_("Do not use it"), "do_not_use"),
    "review_everything": (N_("Do not use it"), "do_not_use"),
    "acting_costs_more": (N_("Acting does not pay"), "do_not_use"),
    "too_few_common_rows": (N_("Sample too small"), "too_few_cases"),
    "collect_more": (N_("Too few cases"), "too_few_cases"),
}
BROKEN_PROMISE = N_("Promise not kept"), "uncertain"
PROMISES = {
    "kept": N_("the promise was kept."),
    "short": N_("the promise was not kept."),
    "unclear": N_("too early to tell."),
}
STANDING_BADGES = {"kept": N_("Kept"), "short": N_("Fell short"), "unclear": N_("Unclear")}
BASELINE_RULES = {
    "nobody": N_("For now, flag nothing."),
    "everybody": N_("For now, act on every case."),
    "random": N_("For now, act on {limit} of the cases, chosen by lot."),
    "current": N_("Go on flagging as you do today."),
    "current_limited": N_(
        "Flag as you do today. Where that is more than {limit} of a batch, choose by lot."
    ),
}
BASELINES = {
    "nobody": N_("doing nothing"),
    "everybody": N_("acting on every case"),
    "random": N_("acting at random"),
    "current": N_("today’s practice"),
    "current_limited": N_("today’s practice within your limit"),
}
PERIODS = {
    "hour": N_("an hour"),
    "night": N_("a night"),
    "day": N_("a day"),
    "week": N_("a week"),
    "fortnight": N_("a fortnight"),
    "month": N_("a month"),
    "quarter": N_("a quarter"),
    "year": N_("a year"),
}
SEVERITIES = {
    "serious": N_("Serious"),
    "warning": N_("Take care"),
    "note": N_("Good to know"),
    "passed": N_("Passed"),
    "skipped": N_("Not checked"),
}
MODELS = {
    "logistic": N_("Logistic regression"),
    "boosting": N_("Gradient boosting"),
    "ridge": N_("Cautious logistic regression"),
    "splines": N_("Curved logistic regression"),
    "deep_boosting": N_("Deeper gradient boosting"),
    "forest": N_("Extra trees"),
}
STRATEGIES = {
    "none": N_("No rebalancing"),
    "class_weight": N_("Class weights"),
    "random_over": N_("Random oversampling"),
    "smote": N_("SMOTE"),
    "random_under": N_("Random undersampling"),
    "cluster_centroids": N_("Cluster centroids"),
}
EXPLANATIONS = {
    "logistic": N_("Adds up points for each column, like a scorecard."),
    "boosting": N_("Builds many small decision trees, each correcting the last."),
    "none": N_("Learns from the data as it is."),
    "class_weight": N_("Makes each rare case count for more."),
    "random_over": N_("Repeats rare cases until both sides are equal."),
    "smote": N_("Invents rare cases between real ones."),
    "random_under": N_("Throws away common cases until both sides are equal."),
    "cluster_centroids": N_("Replaces the common cases with a few typical ones."),
}
NOT_RUN = {
    "no_columns": N_("The file has no columns to learn from."),
    "one_class": N_("There are too few rare cases to both learn and test."),
    "not_rare": N_("The outcome is not rare, so there is nothing to rebalance."),
    "too_few_neighbours": N_("It needs six rare cases in every training set."),
    "changed_nothing": N_("It added and removed nothing."),
    "takes_no_weights": N_("This model does not accept weights."),
    "error": N_("It stopped with an error."),
}
STANDINGS = {
    "better": N_("Clearly better than without"),
    "tie": N_("No clear difference"),
    "worse": N_("Clearly worse than without"),
}
RANKS = {
    "first": N_("Best in the test"),
    "better": N_("Ties with the best"),
    "tie": N_("Ties with the best"),
    "worse": N_("Clearly worse"),
}
SET_ASIDE = {
    "no_outcome": N_("No outcome recorded"),
    "too_recent": N_("Too recent for the outcome to be known"),
    "learned_from": N_("The model learned from it"),
    "counted_before": N_("Counted in an earlier follow-up"),
    "nested": N_("Holds lists or records"),
    "no_score": N_("No score to audit"),
    "short": N_("Too few fields to tell which is which"),
    "totals": N_("Totals or closing remarks"),
    "repeated_header": N_("Repeats the header"),
    "empty": N_("Empty"),
    "constant": N_("The same on every row"),
    "identifier": N_("Identifies a row or a person"),
    "free_text": N_("Free text"),
    "leak": N_("Gives the answer away"),
    "group": N_("Used to keep related rows together"),
    "time": N_("Used to put the rows in order"),
    "cost": N_("Used as a cost"),
    "scores": N_("Holds the audited model’s output"),
    "current": N_("Holds today’s flags"),
    "dropped": N_("Left out by the analyst"),
}
READ_AS = {
    "number": N_("Numbers"),
    "category": N_("Categories"),
    "date": N_("Dates"),
    "text": N_("Free text"),
    ",": N_("Numbers with a decimal comma"),
    "dmy": N_("Dates, day first"),
    "mdy": N_("Dates, month first"),
    "ymd": N_("Dates, year first"),
    "compact": N_("Dates stored as numbers"),
}
UNITS = {
    "hour": N_("By hour of the day"),
    "weekday": N_("By day of the week"),
    "date": N_("By date"),
    "days_before": N_("In days before the case"),
    "length": N_("By length, in characters"),
    "word": N_("Texts with the word"),
}
# The plain phrase, the term of art, and what it means.
TERMS = {
    "accuracy": (
        N_("Right answers"),
        N_("accuracy"),
        N_("The share of all cases that a rule gets right, rare or not."),
    ),
    "recall": (
        N_("Rare cases caught"),
        N_("recall"),
        N_("The share of the rare cases that a rule flags."),
    ),
    "precision": (
        N_("Flags that are right"),
        N_("precision"),
        N_("The share of the flagged cases that really are rare."),
    ),
    "f1": (
        N_("Both in one score"),
        N_("F1"),
        N_("A balance of recall and precision that ignores what mistakes cost."),
    ),
    "roc_auc": (
        N_("Sorting skill"),
        N_("ROC AUC"),
        N_("How often a rare case scores above a common one. Guessing gives 0.5."),
    ),
    "average_precision": (
        N_("Quality of the flags"),
        N_("average precision"),
        N_("Precision, averaged over all cut-offs. Guessing gives the rate of the rare class."),
    ),
    "brier": (
        N_("Error in the risks"),
        N_("Brier score"),
        N_("The mean squared gap between the predicted risk and what happened. Lower is better."),
    ),
    "cutoff": (N_("The line"), N_("cut-off"), N_("The risk above which a case is flagged.")),
    "calibration": (
        N_("Honest risks"),
        N_("calibration"),
        N_("Whether cases that are given a risk of 10% happen 10% of the time."),
    ),
    "folds": (
        N_("Rounds of testing"),
        N_("cross-validation"),
        N_("Each part of the data is scored by a model that learned from other parts only."),
    ),
    "savings": (
        N_("Cost avoided"),
        N_("savings"),
        N_(
            "One minus a rule’s cost divided by the cost of the cheapest way to do without a model."
        ),
    ),
    "interval": (
        N_("Likely range"),
        N_("95% interval"),
        N_("A range made to hold the true figure 95 times in 100."),
    ),
}
