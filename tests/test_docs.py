"""The manual is in step with the program."""
import re

from support.program import ROOT


def test_the_step_reference_is_what_the_specs_say(lather, tmp_path):
    lather("steps", "--markdown", "steps")
    written, kept = ({page.name: page.read_text() for page in (folder / "steps").iterdir()}
                     for folder in (tmp_path, ROOT / "docs"))
    assert written == kept, "run: build/lather steps --markdown docs/steps"


def test_links_lead_to_files():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md"), *(ROOT / "examples").rglob("*.md")]
    links = [(page, target) for page in pages
             for target in re.findall(r"\]\(((?!https?:)[\w./-]+)(?:#[^)]*)?\)", page.read_text())]
    assert links and [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []
