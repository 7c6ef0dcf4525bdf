from gnaslib.cli import main

main()
