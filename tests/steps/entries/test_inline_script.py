"""A variable in an inline script stays text, wherever it stands."""
import pytest

from support.entries import entry

VALUE = "it's \"$(touch ran)\"; `touch ran` | \\ #"


def shell(script):
    return entry("SHELL", insertScript=True, script=script)


@pytest.mark.parametrize("script", [
    "printf '%s\\n' \"${V}\" > out",
    "printf '%s\\n' '${V}' > out",
    "# don't mind ${V}\nprintf '%s ' %%V%% > out",
    "printf '%s\\n' \"$(printf '%s' '${V}')\" > out",
    "cat > /dev/null <<EOF\nit's\nEOF\ncat > out <<-EOF\n${V}\n\tEOF\n",
    "#!/usr/bin/env bash\ncat <<< '${V}' > out",
])
def test_a_value_arrives_whole_and_runs_nothing(job, tmp_path, script):
    job(shell(script), variables={"V": VALUE})
    assert (tmp_path / "out").read_text().strip() == VALUE and not (tmp_path / "ran").exists()


@pytest.mark.parametrize("script", ["cat <<'EOF'\n${V}\nEOF", "#!/usr/bin/python3\nprint('${V}')"])
def test_where_it_cannot_stay_text_the_entry_fails(job, script):
    assert "the value of V could be read as code" in job(shell(script), variables={"V": VALUE}, expect=1)
    assert "plain words" in job(shell(script), variables={"V": "plain words"})


def test_commands_from_kettle_properties_still_run(job, tmp_path):
    (tmp_path / ".kettle").mkdir()
    (tmp_path / ".kettle/kettle.properties").write_text("COUNT=echo a b | wc -w\n")
    job(shell("${COUNT} > out"))
    assert (tmp_path / "out").read_text().strip() == "2"
