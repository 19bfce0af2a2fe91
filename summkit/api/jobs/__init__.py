"""The longer work behind those functions: runs, searches, studies and batch jobs."""
