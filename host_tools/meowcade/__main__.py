from meowcade.cli import main

main()
