import time
from concurrent.futures import ThreadPoolExecutor

import joblib
from omegaconf import OmegaConf

from topicgraph.cli.cores import free_cores

LOCAL = "hydra_plugins.hydra_submitit_launcher.submitit_launcher.LocalLauncher"


def test_local_jobs_take_turns_at_the_cores(tmp_path, monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 4)
    launcher, running = OmegaConf.create({"_target_": LOCAL, "cpus_per_task": 2}), set()

    def job(number):
        with free_cores(launcher, tmp_path):
            running.add(number)
            time.sleep(0.05)
            at_once = len(running)
            running.remove(number)
        return at_once

    with ThreadPoolExecutor(6) as pool:
        assert max(pool.map(job, range(6))) <= 2
