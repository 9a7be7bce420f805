import sys

from playground.analysis.warming import FLAG, compile_part
from playground.processes import CALL_FLAG, PREVIEW_FLAG, answer_call

if sys.argv[1:2] == [FLAG]:
    compile_part(sys.argv[2])
elif sys.argv[1:] == [CALL_FLAG]:
    answer_call()
elif sys.argv[1:] == [PREVIEW_FLAG]:
    from playground.gui.previewing import serve

    serve()
else:
    from playground.cli import main

    sys.exit(main())
