"""What a user starts: a run, a search, a study or an evaluation, in this process or on Ray."""
