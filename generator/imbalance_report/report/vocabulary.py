"""The words for the analysis's codes."""

# ruff: noqa: E501

from .language import N_

VERDICTS = {
    "use": N_("Use it"),
    "uncertain": N_("Not proven"),
    "do_not_use": N_("Do not use it"),
    "too_few_cases": N_("Too few cases"),
}
BASELINES = {
    "nobody": N_("reviewing nothing"),
    "everybody": N_("reviewing everything"),
    "random": N_("reviewing at random"),
}
PERIODS = {
    "day": N_("a day"),
    "week": N_("a week"),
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
    "forest": N_("Random forest"),
}
STRATEGIES = {
    "none": N_("No treatment"),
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
    "better": N_("Beats no treatment"),
    "tie": N_("Ties with no treatment"),
    "worse": N_("Worse than no treatment"),
}
SET_ASIDE = {
    "no_outcome": N_("No outcome recorded"),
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
    "dropped": N_("Left out by the analyst"),
}
READ_AS = {
    "number": N_("Numbers"),
    "category": N_("Categories"),
    "date": N_("Dates"),
    ",": N_("Numbers with a decimal comma"),
    "dmy": N_("Dates, day first"),
    "mdy": N_("Dates, month first"),
    "compact": N_("Dates stored as numbers"),
}
UNITS = {
    "hour": N_("By hour of the day"),
    "weekday": N_("By day of the week"),
    "date": N_("By date"),
    "days_before": N_("In days before the case"),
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
        N_("One minus a rule’s cost divided by the cost of the cheaper way to do without a model."),
    ),
    "interval": (
        N_("Likely range"),
        N_("95% interval"),
        N_("A range made to hold the true figure 95 times in 100."),
    ),
}
FINDINGS = {
    "too_few_cases": (
        N_("There are too few cases to judge a model."),
        N_(
            "Distinct rare cases: {count}. No rebalancing can help, because it only repeats what those few show."
        ),
    ),
    "few_cases": (
        N_("The figures are rough."),
        N_(
            "The number of rare cases tested is only {count}, where a sound test wants 100. Plan on the low end of the range."
        ),
    ),
    "enough_cases": (
        N_("There are enough cases."),
        N_("The test rests on {count} distinct rare cases. A sound one wants at least 100."),
    ),
    "not_rare": (
        N_("This outcome is not rare."),
        N_(
            "The figures hold for this file. If it was balanced on purpose, real life will be worse: rebuild with the real rate."
        ),
    ),
    "rows_without_outcome": (
        N_("Some rows have no outcome."),
        N_(
            "Rows set aside for this reason: {count}. If they differ from the rest, the figures may not hold for them."
        ),
    ),
    "rows_without_score": (
        N_("Some rows have no score."),
        N_(
            "Rows set aside for this reason: {count}. If they differ from the rest, the figures may not hold for them."
        ),
    ),
    "leaks_kept": (
        N_("The model may be reading the answer."),
        N_(
            "Kept on request, although it seems to give the outcome away: {columns}. Unless that is known before the decision, these figures will not come true."
        ),
    ),
    "leaks_set_aside": (
        N_("Columns that give the answer away were left out."),
        N_(
            "The figures do not rely on {columns}. Check that nothing else is recorded after the event."
        ),
    ),
    "no_leaks": (
        N_("No column gives the answer away."),
        N_(
            "None that the data can show, at least. Only the table’s owner knows what is recorded after the event."
        ),
    ),
    "leaks_skipped": (
        N_("Columns that give the answer away."),
        N_("The file has no columns to learn from."),
    ),
    "ids_set_aside": (
        N_("Identifiers were left out."),
        N_("A model could only memorise {columns}."),
    ),
    "near_perfect": (
        N_("The results look too good to be true."),
        N_(
            "The model sorts cases almost perfectly. That often means it saw something recorded after the event."
        ),
    ),
    "one_column_dominates": (
        N_("One column does much of the work."),
        N_("Make sure that {columns} is known before the decision is made."),
    ),
    "copied_rare_rows": (
        N_("Rare cases seem to have been copied."),
        N_(
            "Rare rows that repeat another: {count}. Copies were tested together, but they make the outcome look commoner than it is. Rebuild without them, or with the real rate."
        ),
    ),
    "copies_kept_together": (
        N_("Identical rows were tested together."),
        N_(
            "Rows that repeat another: {count}. None was tested by a model that had learned from its twin."
        ),
    ),
    "no_copies": (
        N_("No rows were copied."),
        N_("No two rows are more alike than chance would make them."),
    ),
    "copies_skipped": (
        N_("Copied rows."),
        N_("The check was switched off, or the file has no columns to compare."),
    ),
    "grouped": (
        N_("Related rows were tested together."),
        N_(
            "Rows with the same {columns} were never on both sides of a test, so the figures are for newcomers. Groups: {count}."
        ),
    ),
    "tested_on_the_future": (
        N_("The model was tested on the future."),
        N_(
            "Going by {columns}, it learned from earlier rows and was scored on later ones, as it would be in service."
        ),
    ),
    "time_unusable": (
        N_("The model could not be tested on the future."),
        N_(
            "Going by {columns}, too few rare cases come early or late enough. Rows were shuffled instead, which can flatter a model."
        ),
    ),
    "time_skipped": (
        N_("Change over time."),
        N_("No time column was used, so the figures assume that the pattern stays as it is."),
    ),
    "decay": (
        N_("The model is getting worse."),
        N_(
            "It saved {before} in the earlier periods and {after} in the later ones. Expect the later figure, not the average."
        ),
    ),
    "no_decay": (
        N_("There is no clear decline over time."),
        N_("The model does not sort cases clearly worse in the later periods."),
    ),
    "decay_skipped": (N_("Change over time."), N_("Only one later period had cases to test on.")),
    "rate_drifts": (
        N_("The rate changes over time."),
        N_("It ran from {low} to {high} between periods. Workload and savings will swing with it."),
    ),
    "shuffling_flatters": (
        N_("An ordinary test would promise too much."),
        N_(
            "With the rows shuffled, the saving appears to be {savings}. Distrust anyone who quotes such a figure."
        ),
    ),
    "miscalibrated": (
        N_("Some predicted risks are off."),
        N_(
            "Cases given a risk of about {predicted} happened {observed} of the time. The savings already allow for this."
        ),
    ),
    "calibrated": (
        N_("Predicted risks match what happened."),
        N_("No band of risk is clearly off."),
    ),
    "calibration_skipped": (
        N_("Predicted against observed risk."),
        N_("There are too few cases to compare them."),
    ),
    "more_data_helps": (
        N_("More cases would probably help."),
        N_("The last doubling of the data raised the quality of the flags from {half} to {full}."),
    ),
    "more_data_may_help": (
        N_("More cases might help."),
        N_(
            "The evidence is too thin to say that the model would improve, but the range would narrow."
        ),
    ),
    "more_data_unproven": (
        N_("More cases may not help much."),
        N_("The last doubling of the data brought no clear gain. Better columns may do more."),
    ),
    "learning_skipped": (
        N_("Whether more cases would help."),
        N_("There are too few cases, periods or columns to measure it."),
    ),
    "costs_assumed": (
        N_("The costs are an assumption."),
        N_(
            "None were given, so a miss counts {ratio} times as much as a false alarm. Real costs could change the advice."
        ),
    ),
    "sensitive_to_costs": (
        N_("The advice depends on the costs being right."),
        N_("If a miss costs half or twice what was given, the verdict changes."),
    ),
    "costs_do_the_work": (
        N_("Much of the saving needs no model."),
        N_(
            "Flagging by the amounts at stake alone would save {savings}. The model adds only the rest."
        ),
    ),
    "prevalence_applied": (
        N_("The figures use the real rate."),
        N_(
            "The file is a sample, so counts, workload and money were scaled to the rate that the analyst gave."
        ),
    ),
    "segment_served_worse": (
        N_("One group is served clearly worse."),
        N_(
            "Split by {columns}, a group has clearly more misses or false alarms than the rest. Decide whether that is acceptable."
        ),
    ),
    "segments_even": (
        N_("No group is served clearly worse."),
        N_("Small groups could still differ without it showing."),
    ),
    "segments_skipped": (
        N_("Results by group."),
        N_("No groups large enough to compare were named."),
    ),
    "common_rows_sampled": (
        N_("The models learned from a sample."),
        N_(
            "Each saw all its rare rows and up to {count} common ones, and its risks were corrected for that. Testing used no sample."
        ),
    ),
    "strongest_columns_used": (
        N_("The models used the strongest columns."),
        N_("In each round, the {count} most telling were chosen from the training rows alone."),
    ),
    "audit_may_have_seen_rows": (
        N_("The audited model may have seen these rows."),
        N_("If it was built on them, it will do worse on new ones. Ask its maker."),
    ),
    "scores_reversed": (
        N_("Low scores were read as risky."),
        N_(
            "In {columns}, the rare cases clearly have the lower values. Check that this is intended."
        ),
    ),
}
