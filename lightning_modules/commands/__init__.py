"""One thin module per subcommand, each with `main(argv)`."""
