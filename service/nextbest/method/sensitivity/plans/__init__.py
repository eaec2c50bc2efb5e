"""Plans of tests under drawn numbers: what they cost and gain, and how firm the advice on testing is."""
