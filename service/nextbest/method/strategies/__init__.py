"""Whole strategies, tests included, by cost and effect: the frontier and its acceptability curve."""
