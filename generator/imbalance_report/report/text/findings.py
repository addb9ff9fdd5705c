"""Each check's title and text, by its code."""

from .language import N_

# Figures that are counts, each with the name that the texts use, and those that are small rates.
COUNTED = dict.fromkeys(("cases", "rows", "groups", "columns_kept", "candidates"), "count")
COUNTED["wanted"] = "wanted"
RATES = ("predicted", "observed", "low", "high", "half", "full")

FINDINGS = {
    "too_few_common_rows": (
        N_("The sample has too few ordinary cases."),
        N_(
            "Only {count} were tested, and each stands for so many real ones that a handful would fill your limit. A sound test wants about {wanted}."
        ),
    ),
    "too_few_cases": (
        N_("There are too few cases to judge a model."),
        N_(
            "Separate rare cases: {count}. No rebalancing can help, because it only repeats what those few show."
        ),
    ),
    "few_cases": (
        N_("The figures are rough."),
        N_(
            "The number of separate rare cases tested is only {count}, where a sound test wants 100."
        ),
    ),
    "enough_cases": (
        N_("There are enough cases."),
        N_("The test rests on {count} separate rare cases. A sound one wants at least 100."),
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
        N_("Rows that the audited model left without one: {count}. Ask its maker why."),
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
    "values_set_aside": (
        N_("A value that gives the answer away was hidden from the model."),
        N_(
            "In {columns}, it nearly always goes with the outcome. Rows affected: {count}. If it is known before the decision, ask the analyst to keep it."
        ),
    ),
    "too_recent": (
        N_("The latest cases were left out."),
        N_(
            "Their outcome seems not to be known yet. Rows set aside: {count}. If the rate has really fallen, these figures are too high."
        ),
    ),
    "blank_costs": (
        N_("Some cases have no amount."),
        N_("Where {columns} is blank, the typical {amount} was used. Rows affected: {count}."),
    ),
    "amounts_pooled": (
        N_("The money is approximate."),
        N_("A few cases’ amounts were averaged with similar ones, to keep them private."),
    ),
    "no_leaks": (
        N_("A column could still be filled in after the event."),
        N_("The data shows none, but cannot show them all. Only the table’s owner knows."),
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
        N_("{without} Make sure that {columns} is known before the decision is made."),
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
    "messages_kept_together": (
        N_("Copies of a message were tested together."),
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
    "tested_in_time_order": (
        N_("The cut-off was tested on the future."),
        N_(
            "Going by {columns}, we chose it on earlier rows and tested it on later ones. Only the audited model’s maker knows which rows it learned from."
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
            "Its saving was {before} in the earlier periods and {after} in the later ones. The later figure is the better guide."
        ),
    ),
    "sorts_worse": (
        N_("The model is getting worse."),
        N_("It sorts cases clearly worse in the later periods, which are the better guide."),
    ),
    "goal_slips": (
        N_("The goal was missed in the latest period."),
        N_("The rule caught only {recall} there, which is too few to be chance."),
    ),
    "savings_swing": (
        N_("The model’s saving is not steady."),
        N_("It ran from {worst} to {best} between periods."),
    ),
    "no_decay": (
        N_("There is no clear decline over time."),
        N_("The model does not sort cases clearly worse in the later periods."),
    ),
    "decay_skipped": (
        N_("Change over time."),
        N_("Too few later periods had enough cases to compare."),
    ),
    "rate_drifts": (
        N_("The rate changes over time."),
        N_(
            "It ran from {low} to {high} between periods. The workload and the costs will swing with it."
        ),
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
            "Cases given a risk of about {predicted} happened {observed} of the time. The counts in this report are what really happened."
        ),
    ),
    "calibration_doubtful": (
        N_("Some predicted risks may be off."),
        N_(
            "Cases given a risk of about {predicted} happened {observed} of the time. That could be chance."
        ),
    ),
    "calibrated": (
        N_("Predicted risks match what happened."),
        N_("No band of risk is clearly off."),
    ),
    "no_probabilities": (
        N_("Predicted against observed risk."),
        N_("The audited model gives no probabilities to check."),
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
        "{holds}",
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
    "kind_missed": (
        N_("One kind of event is caught far less often."),
        N_("It is {kinds}, and the gap is beyond chance."),
    ),
    "segment_served_worse": (
        N_("One group is served clearly worse."),
        N_("The groups are those of {first}. {gap} Decide whether that is acceptable."),
    ),
    "segment_may_be_worse": (
        N_("One group may be served worse."),
        N_("The groups are those of {first}. {gap} That could be chance."),
    ),
    "own_estimator_failed": (
        N_("One of the analyst’s own methods stopped with an error."),
        N_("Combinations that could not run: {count}. The figures do without them."),
    ),
    "segments_even": (
        N_("No group is served clearly worse."),
        N_(
            "None is ten percentage points behind the rest. Very small groups could still be, without it showing."
        ),
    ),
    "segments_skipped": (
        N_("Results by group."),
        N_("No groups with enough cases and flags to compare were named."),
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
