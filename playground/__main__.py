import sys

from playground.analysis.warming import FLAG, compile_part

if sys.argv[1:2] == [FLAG]:
    compile_part(sys.argv[2])
else:
    from playground.cli import main

    sys.exit(main())
