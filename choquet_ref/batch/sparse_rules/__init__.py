"""The method `sparse_rules` on arrays: its scores, its loss, and the search for its rules."""
