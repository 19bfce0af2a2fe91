"""The Python functions behind the commands. The package `summkit` exports them."""
