"""The `summkit` command. Each subcommand is one file, which declares its flags and calls a Python function."""
