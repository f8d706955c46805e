"""Writes jobs that are a chain of entries, and looks at the files that they leave."""
from support.kjb import START, job


def entry(type, **options):
    return {"type": type, **options}


def chain(entries, **more):
    """Each entry follows the success of the one before, or whatever came of it if it has `always`."""
    named = [{"name": f"entry {index}", **each} for index, each in enumerate(entries)]
    hops = [(source["name"], target["name"], "always" if "always" in target else "success")
            for source, target in zip([START, *named], named)]
    return job(named, hops, **more)


def lines(*items):
    """The list of files that many entries have. An item is a name, or a name and a wildcard."""
    return {"field": [dict(zip(("name", "filemask"), [item] if isinstance(item, str) else item)) for item in items]}


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def tree(folder):
    """Every file under a folder, hidden ones too, with its bytes as Latin-1."""
    return {str(path.relative_to(folder)): path.read_bytes().decode("latin-1")
            for path in folder.rglob("*") if path.is_file()}


# Copies the result's files into the folder `result`, to show which they are.
SHOW_RESULT_FILES = entry("COPY_MOVE_RESULT_FILENAMES", destination_folder="result", CreateDestinationFolder=True)
