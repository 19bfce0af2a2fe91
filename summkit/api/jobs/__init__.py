"""The work behind the commands: runs, searches, studies, evaluations and batch jobs."""
