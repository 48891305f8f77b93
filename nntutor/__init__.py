"""Check, hint and keep a learner's answers, for any course that uses numpy."""
