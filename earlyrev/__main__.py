from earlyrev.cli import main

main()
