import os
import signal
import socket
import subprocess

import psutil
import requests

from jobs.simulator.stream import Plan, Simulation
from jobs.stack.process import LOOPBACK, free_port
from tests.support.servers import GROUNDSWELL, eventually, groundswell, is_alive
from udfs.posts import native


def test_the_demo_serves_a_files_trends_and_leaves_nothing_behind(tmp_path):
    frames = Simulation(Plan(rate=4, seconds=1200, surges=3, campaigns=0)).frames()
    (file := tmp_path / "posts").write_bytes(b"\n".join(x for f in frames for x in native.lines(f)))
    (scratch := tmp_path / "scratch").mkdir()
    port, environment = free_port(), os.environ | {"TMPDIR": str(scratch)}
    command = [*GROUNDSWELL, "demo", file, "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as demo:
        try:
            assert demo.stdout.readline() == f"Open http://{LOOPBACK}:{port}\n"
            token = demo.stdout.readline().split()[-1]
            url = f"http://{LOOPBACK}:{port}"
            eventually(
                lambda: requests.get(f"{url}/api/v1/trends", timeout=30).json()["trends"], 60
            )
            for headers, status in ({}, 401), ({"Authorization": f"Bearer {token}"}, 200):
                reply = requests.get(f"{url}/internal/trends/suppress", headers=headers, timeout=30)
                assert reply.status_code == status
            started = psutil.Process(demo.pid).children(recursive=True)
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
    eventually(lambda: not any(map(is_alive, started)), 60)
    assert not list(scratch.glob("groundswell-*"))


def test_a_port_in_use_is_refused():
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot use port {port}" in groundswell("demo", "--port", port, status=1).stderr
