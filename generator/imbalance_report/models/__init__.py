"""From rows to risks: features, estimators, samplers, the stacker and the scorers."""
