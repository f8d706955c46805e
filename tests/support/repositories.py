"""Kettle's recorded repository, new ones, and a way to compare documents."""
import re
import shutil
from collections import Counter
from xml.etree import ElementTree

from support.ktr import xml
from support.program import ROOT

RECORDED = ROOT / "tests/engine/repository/recorded"
OBJECTS = sorted(str(file.relative_to(RECORDED / "objects")) for file in (RECORDED / "objects").rglob("*.k??"))


def write_properties(home, **variables):
    (home / ".kettle").mkdir(exist_ok=True)
    with open(home / ".kettle/kettle.properties", "a", encoding="utf-8") as file:
        file.writelines(f"{key}={value}\n" for key, value in variables.items())


def restore_dump(server, home):
    """Loads what Kettle made, and gives the repository's name."""
    server.sql((RECORDED / f"{server.kind}.sql").read_text(encoding="utf-8"))
    settings = server.variables()
    write_properties(home, REPO_HOST=settings["DB_HOST"], REPO_PORT=settings["DB_PORT"], REPO_NAME=settings["DB_NAME"])
    shutil.copy(RECORDED / "repositories.xml", home / ".kettle")
    return f"etl_{server.kind}"


def list_repository(home, connection=None, **settings):
    """Makes repositories.xml name one repository, "new"."""
    kind = {"id": "KettleDatabaseRepository", "connection": "db"} if connection else {"id": "KettleFileRepository"}
    listed = {"connection": connection or [], "repository": {"name": "new", **kind, **settings}}
    write_properties(home)
    (home / ".kettle/repositories.xml").write_text(xml("repositories", listed), encoding="utf-8")
    return "new"


def options(source):
    """The text of each element that has any, by a path such as "/step[2]/name[0]"."""
    found = {}

    def visit(element, path):
        text, seen = element.text or "", Counter()
        if len(element) == 0 and text and (text.strip() or "\n" not in text):
            found[path] = text
        for child in element:
            tag = child.tag.lower()
            visit(child, f"{path}/{tag}[{seen[tag]}]")
            seen[tag] += 1

    if not isinstance(source, ElementTree.Element):
        declared = re.match(rb"[^>]*encoding=.([\w-]+)", source.read_bytes())
        source = ElementTree.fromstring(source.read_bytes().decode(declared[1].decode() if declared else "utf-8"))
    visit(source, "")
    return found


def differing(left, right):
    return {path: (left.get(path), right.get(path)) for path in left | right if left.get(path) != right.get(path)}
