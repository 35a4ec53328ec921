"""A Python peer's end of the exchange with speed/worker.mjs."""

import json
import sys
import time

job = json.loads(sys.argv[1])


def serve(run, outputs=None, **about):
    """Says that the peer is ready, and then answers each request: for its outputs, or for the time of a round."""
    print(json.dumps(about), flush=True)
    for request in sys.stdin:
        if request.strip() == "outputs":
            answer = outputs()
        else:
            began = time.perf_counter()
            for _ in range(job["repeats"]):
                run()
            answer = dict(ms=1000 * (time.perf_counter() - began) / job["repeats"])
        print(json.dumps(answer), flush=True)
