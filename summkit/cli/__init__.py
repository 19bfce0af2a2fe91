"""The `summkit` command: one thin file for each subcommand, with heavy imports inside it."""
