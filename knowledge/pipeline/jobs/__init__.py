"""One file for each background job. `Observer` registers them with the scheduler."""
