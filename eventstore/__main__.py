from eventstore.cli.main import main

main()
