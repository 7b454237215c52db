"""The experiments of three papers, rerun and set beside the published figures."""
