ONE_STAGE = {"stages.topics": None, "stages.actor_critic": None}
QUICK = ONE_STAGE | {"final_split": None}
"""Overrides for a run whose other stages and final scores are beside the point."""
ONE_STAGE_FLAGS = [word for key in ONE_STAGE for word in ("--set", f"{key}=null")]
