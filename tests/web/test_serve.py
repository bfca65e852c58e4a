import json
import re
import signal
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.product import ROOT, command_environment, run_command


def assert_one_line(done, cause):
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize("folder", ["{}/nowhere", "~no-such-user/shop"])
def test_a_missing_folder(home, folder):
    assert_one_line(run_command("--project", folder.format(home)), "There is no folder at")


def test_an_unknown_option():
    assert_one_line(run_command("--frobnicate"), "unrecognized arguments: --frobnicate")


def test_a_taken_port(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_command("--project", project, "--port", taken.getsockname()[1])
    assert_one_line(done, "another program is using it")


def test_an_unusable_data_folder(home, project):
    (home / ".TopoCode").write_bytes(b"a file")
    assert_one_line(run_command("--project", project), "Set TOPOCODE_DATA")


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_a_second_launch_hands_its_project_over_and_ctrl_c_stops_the_first(home, project):
    (home / "second").mkdir()
    command = [sys.executable, str(ROOT / "server.py"), "--port", "0"]
    with subprocess.Popen(command, cwd=project, env=command_environment(), stdout=subprocess.PIPE, text=True) as first:
        try:
            url = re.search(r"http://localhost:\d+", first.stdout.readline())[0]
            second = run_command("--project", "second")
            with build_opener(ProxyHandler({})).open(f"{url}/api/status") as reply:
                tracked = json.load(reply)["projects"]
            first.send_signal(signal.SIGINT)
            assert first.wait(30) == 0
        finally:
            first.kill()
    assert (second.returncode, url in second.stdout) == (0, True)
    assert tracked == [str(home / "second"), str(project)]
