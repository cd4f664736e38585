"""Statistics, agreement, evidence lookup and checks against a scheme."""
