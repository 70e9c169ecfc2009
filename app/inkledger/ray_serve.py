"""The same application under Ray Serve: `serve run inkledger.ray_serve:application replicas=4`."""

from collections.abc import Mapping
from typing import Any

from ray import serve

from inkledger.main import create_app

# A replica is one worker: it keeps one core busy, and refuses what it has no room for.
ONGOING_REQUESTS = 32
# Ray's own queue has no bound unless it is given one.
QUEUED_REQUESTS = 256


def application(arguments: Mapping[str, str]) -> Any:
    """Each replica reads the `INKLEDGER_*` settings of the node that it runs on."""
    deployment = serve.deployment(
        serve.ingress(create_app)(),
        name="inkledger",
        num_replicas=int(arguments.get("replicas", 2)),
        max_ongoing_requests=ONGOING_REQUESTS,
        max_queued_requests=QUEUED_REQUESTS,
        ray_actor_options={"num_cpus": 1},
        # The application writes its own line a request, and Ray's would hold the client's text.
        logging_config={"enable_access_log": False},
    )
    return deployment.bind()
