"""A real `dask scheduler` and `dask worker` processes, all on loopback."""

import json
import subprocess
import sys
import time

import pytest

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


class DaskCluster:
    def __init__(self, folder):
        self._folder = folder
        self._processes = []
        note = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", note)
        until(lambda: note.exists() and note.read_text().endswith("}"))
        self.address = json.loads(note.read_text())["address"]
        self.workers = {}

    def _start(self, *args):
        command = [sys.executable, "-m", "dask", *args, *_LOOPBACK]
        with (self._folder / "log").open("a") as log:
            self._processes.append(subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log))
        return self._processes[-1]

    def client(self):
        from distributed import Client

        return Client(self.address, set_as_default=False)

    def staff(self, count):
        """Start workers until `count` are alive."""
        self.workers = {name: process for name, process in self.workers.items() if process.poll() is None}
        while len(self.workers) < count:
            name = f"worker{len(self._processes)}"
            options = ["--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", self._folder]
            self.workers[name] = self._start("worker", self.address, *options)
        with self.client() as client:
            until(lambda: {one["name"] for one in client.scheduler_info()["workers"].values()} == set(self.workers))

    def kill_a_busy_worker(self):
        with self.client() as client:
            address = until(lambda: next((where for where, tasks in client.processing().items() if tasks), None))
            worker = self.workers[client.scheduler_info()["workers"][address]["name"]]
        worker.kill()
        worker.wait()

    def stop(self):
        for process in self._processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask_cluster(tmp_path_factory):
    cluster = DaskCluster(tmp_path_factory.mktemp("dask"))
    yield cluster
    cluster.stop()
