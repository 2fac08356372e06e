"""Programs that only some tests need."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import boto3
import botocore.config
import botocore.exceptions
import pytest
from uv import find_uv_bin

S3_ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": "test-key",
    "AWS_SECRET_ACCESS_KEY": "test-secret",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_MAX_ATTEMPTS": "2",
    "NO_PROXY": "127.0.0.1",
}


def conda_program(package, program):
    """From PATH, or else conda-forge's build, installed into the virtual environment."""
    prefix = Path(sys.prefix, "tools", program)
    if found := shutil.which(program) or shutil.which(program, path=prefix / "bin"):
        return found
    import rattler

    async def install():
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], [package], virtual_packages=machine)
        await rattler.install(records, prefix, show_progress=False)

    try:
        # The caller's thread may already run an event loop.
        with ThreadPoolExecutor() as threads:
            threads.submit(asyncio.run, install()).result()
    except Exception as error:
        pytest.skip(f"{program} is not on PATH, and conda-forge's did not install: {error}")
    return prefix / "bin" / program


def debian_program(package, program):
    """From PATH, or else unpacked from Debian's package, whose installing would start a service.

    Later releases have it in a package of its own name.
    """
    prefix = Path(sys.prefix, "tools", program)
    if found := shutil.which(program) or shutil.which(program, path=prefix / "usr/bin"):
        return found
    prefix.mkdir(parents=True, exist_ok=True)
    unpack = f"(apt-get download {program} || apt-get download {package})"
    unpack += " && dpkg-deb --extract *.deb . && rm *.deb"
    done = subprocess.run(["sh", "-c", unpack], cwd=prefix, capture_output=True, text=True)
    if done.returncode:
        pytest.skip(f"{program} is not on PATH, and Debian's did not unpack: {done.stderr}")
    return prefix / "usr/bin" / program


def chromium():
    """The machine's own, or else the build that `playwright install chromium` has fetched."""
    # The headless shell is the same engine without the browser's own window, and much lighter.
    for name in ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"):
        if found := shutil.which(name):
            return found
    cache = [Path.home() / ".cache/ms-playwright", Path.home() / "Library/Caches/ms-playwright"]
    if not any(any(folder.glob("chromium*")) for folder in cache):
        pytest.skip("needs Chromium: install it, or run `.venv/bin/playwright install chromium`")
    return None


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


@contextmanager
def s3_server(folder):
    """SeaweedFS on loopback. Gives the environment that points boto3 at it, and a client."""
    parts = ("master", "volume", "filer", "s3")
    names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    command = [conda_program("seaweedfs=4.18", "weed"), "server", "-s3", f"-dir={folder}"]
    command += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-volume.max=100"]
    command += ["-master.volumeSizeLimitMB=128", "-volume.minFreeSpace=0"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    command += ["-master.telemetry=false", "-s3.port.iceberg=0"]
    environment = {**S3_ENVIRONMENT, "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}"}
    client = boto3.client(
        "s3",
        endpoint_url=environment["AWS_ENDPOINT_URL"],
        aws_access_key_id=environment["AWS_ACCESS_KEY_ID"],
        aws_secret_access_key=environment["AWS_SECRET_ACCESS_KEY"],
        region_name="us-east-1",
        config=botocore.config.Config(retries={"max_attempts": 0}, proxies={}),
    )
    log = folder / "weed.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=output, stderr=output
        ) as weed,
    ):
        try:
            deadline = time.monotonic() + 90
            while not _has_bucket(client):
                assert weed.poll() is None, log.read_text()[-2000:]
                assert time.monotonic() < deadline, log.read_text()[-2000:]
                time.sleep(0.2)
            yield environment, client
        finally:
            weed.kill()


def _has_bucket(client):
    try:
        if not client.list_buckets().get("Buckets"):
            client.create_bucket(Bucket="store")
        client.put_object(Bucket="store", Key="ready", Body=b"yes")
    except (botocore.exceptions.BotoCoreError, botocore.exceptions.ClientError):
        return False
    return True


def node_project(source, folder):
    """A copy of a folder, with its packages installed. Gives the environment that has Node."""
    programs = Path(conda_program("nodejs=22", "node")).parent
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    shutil.copytree(
        source, folder, ignore=shutil.ignore_patterns("node_modules"), dirs_exist_ok=True
    )
    command = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
    subprocess.run(command, cwd=folder, env=environment, check=True, timeout=120)
    return environment


def python_with(folder, *requirements):
    """The Python of a new virtual environment. The arguments are those of `uv pip install`."""
    python, uv = folder / "bin/python", [find_uv_bin(), "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run([*uv, "pip", "install", "--python", python, *requirements], check=True)
    return python
