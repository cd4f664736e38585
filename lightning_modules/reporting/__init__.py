"""Tables, plots and significance tests from finished runs. None of it needs torch."""
