from nativelike.workers.cli import main

main()
