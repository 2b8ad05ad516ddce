"""Taking part in a track step over HTTP."""

import math
from unittest.mock import patch

from tests.studies.support import Run


def send_second(run, second, values, **more):
    path = f"/api/participant/steps/{run.step['id']}/parts/{second}"
    return run.client.put(path, json={"second": second, "values": values, **more}, headers=run.headers)


def rate(run, curve=lambda axis, seconds: math.sin(seconds + axis)):
    """Rate the excerpt in hand from where it stands to its end, without the wait."""
    step = run.step
    for second in range(step["saved_seconds"], math.ceil(step["samples"] / 10)):
        times = [sample / 10 for sample in range(10 * second, min(10 * second + 10, step["samples"]))]
        values = [[curve(axis, t) for t in times] for axis in range(len(step["axes"]))]
        assert send_second(run, second, values).status_code == 204
    with patch("antiphon.studies.steps.track.require_played"):
        return run.answer({})


def rate_all(client, **options):
    run = Run(client)
    while run.step["kind"] == "track":
        rate(run, **options)
    return run
