"""Adds what Go builds to the wheel. pyproject.toml describes the rest."""

import os
import subprocess
from pathlib import Path

from setuptools import Command, Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel


class PlatformDistribution(Distribution):
    """Has machine code, though none of it is an extension module."""

    def has_ext_modules(self) -> bool:
        return True


class BuildWithGo(Command):
    """Builds the command, which is the one script, and with it the library."""

    def initialize_options(self) -> None:
        pass

    def finalize_options(self) -> None:
        pass

    def get_source_files(self) -> list[str]:
        return []

    def run(self) -> None:
        build = self.get_finalized_command("build")
        self.copy_file("python/svmgpu.pth", build.build_lib)
        folders = [f"PACKAGE={Path(build.build_lib, 'svmgpu')}", f"BIN={build.build_scripts}"]
        subprocess.run(["make", "wheel-files", *folders], check=True)


class WheelForAnyPython(bdist_wheel):
    """Makes one wheel for every Python, as the library does not link to the interpreter."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", os.environ.get("WHEEL_PLATFORM") or super().get_tag()[2]


setup(
    distclass=PlatformDistribution,
    scripts=["svmgpu"],
    cmdclass={"build_scripts": BuildWithGo, "bdist_wheel": WheelForAnyPython},
    options={"build": {"build_base": "build/wheel"}, "egg_info": {"egg_base": "python"}},
)
