"""`validate`: score a saved model on a validation split."""

from lightning_modules.commands.evaluation import evaluate_saved


def main(argv: list[str]) -> None:
    evaluate_saved("validate", "val", argv)
