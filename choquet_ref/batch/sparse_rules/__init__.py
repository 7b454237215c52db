"""The method `sparse_rules` on arrays: its scores, and the search for its rules."""
