"""`test`: score a saved model on a test split."""

from lightning_modules.commands.evaluation import evaluate_saved


def main(argv: list[str]) -> None:
    evaluate_saved("test", "test", argv)
