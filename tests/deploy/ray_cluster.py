"""Two Ray nodes on loopback, a replica on each. Takes a port, and a file for a node's pids."""

import json
import signal
import sys
from pathlib import Path

from ray import serve
from ray.cluster_utils import Cluster

from inkledger.ray_serve import application

if __name__ == "__main__":
    port, pids = int(sys.argv[1]), Path(sys.argv[2])
    cluster = Cluster()
    cluster.add_node(num_cpus=1, include_dashboard=False, no_monitor=True)
    second = cluster.add_node(num_cpus=1)
    cluster.connect()
    serve.start(proxy_location="HeadOnly", http_options={"host": "127.0.0.1", "port": port})
    serve.run(application({"replicas": "2"}))
    processes = [each.process for group in second.all_processes.values() for each in group]
    pids.write_text(json.dumps([process.pid for process in processes]))
    signal.pause()
