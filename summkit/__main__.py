from summkit.cli.main import main

main()
