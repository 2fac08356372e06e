"""For `./run`: install Postgres if this machine has none.

conda-forge's build comes first, since it needs no administrator and starts no system service.
"""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

from eventstore.postgres.binaries import install_hint, installations, own_prefix

CONSTRAINTS = Path(__file__).parents[1] / "constraints.txt"


def from_conda_forge() -> None:
    print(f"Postgres was not found. Installing conda-forge's build into {own_prefix()}")
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
    subprocess.run([*pip, "--constraint", CONSTRAINTS, "py-rattler"], check=True)
    import rattler

    async def install() -> None:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], ["postgresql>=15"], virtual_packages=machine)
        await rattler.install(records, own_prefix(), show_progress=False)

    asyncio.run(install())


def from_the_system() -> None:
    if shutil.which("apt-get") and os.geteuid() == 0:
        print("Installing Debian's build of Postgres")
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "install", "-qq", "-y", "postgresql"], check=True, env=quiet)
    elif shutil.which("brew"):
        print("Installing Homebrew's build of Postgres")
        subprocess.run(["brew", "install", "postgresql@17"], check=True)


def main() -> None:
    for install in (from_conda_forge, from_the_system):
        if any(installations()):
            return
        try:
            install()
        except Exception as error:
            print(f"That failed: {error}")
    if not any(installations()):
        sys.exit(f"Postgres 15 or later could not be installed. Try: {install_hint()}")


if __name__ == "__main__":
    main()
