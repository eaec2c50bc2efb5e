"""KBs that are too large to keep as files."""

from tests.support import write_kb


def atlas(folder):
    """A KB with more findings than a description holds. Each is a sign of one of a hundred diseases."""
    signs = range(2_100)
    findings = [f"s{i},Sign {i},{'blue nails' if i == signs[-1] else ''}" for i in signs]
    (folder / "findings.csv").write_text("\n".join(["finding,label,synonyms", *findings]))
    profiles = [f"d{i % 100},s{i},0.5" for i in signs]
    (folder / "profiles.csv").write_text("\n".join(["disease,finding,frequency", *profiles]))
    profiled = {"file": "profiles.csv", "findings": "findings.csv"}
    write_kb(folder, {"name": "atlas", "profiles": profiled, "questions": {"cost": 0.001}})
    return folder


def wide(prior):
    """A KB with more findings than the form lists."""
    signs = [f"sign_{i}" for i in range(250)]
    table = {"given": ["cause"], "table": {"a": {"no": 0.9, "yes": 0.1}, "b": {"no": 0.1, "yes": 0.9}}}
    variables = {name: {"states": ["no", "yes"], "parents": ["cause"]} for name in signs}
    return {
        "variables": variables | {"cause": {"states": ["a", "b"]}},
        "probabilities": dict.fromkeys(signs, table) | {"cause": {"table": {"a": 1 - prior, "b": prior}}},
    }
