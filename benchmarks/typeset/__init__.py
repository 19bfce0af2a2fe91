"""Papers typeset by several programs, summarized, and compared with their plain text."""
