"""Install the three top-level folders inside `parade`.

Under their bare names they would break beside a user's own `augment.py`.
"""

from setuptools import find_packages, setup

NESTED = ("augment", "pipelines", "drawings")

own = [name for name in find_packages("parade") if name.split(".")[0] not in NESTED]
nested = [f"{folder}.{name}" for folder in NESTED for name in find_packages(folder)]

setup(
    packages=["parade", *(f"parade.{name}" for name in (*own, *NESTED, *nested))],
    package_dir={"parade": "parade"} | {f"parade.{folder}": folder for folder in NESTED},
)
