"""Files to `Predictions`: readers make a `Table`; roles, alignment and labels are the same for all."""
