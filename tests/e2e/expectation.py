"""What a folder of tests/machines/ expects: a line for the health, for each finding and action."""


def stated(diagnosis):
    """The lines of expected.txt that this diagnosis would meet."""
    lines = [f"health {diagnosis['health']}"]
    for finding in diagnosis["findings"]:
        tried = ", tried" if finding["fix"]["verified"] else ""
        lines.append(f"{finding['severity']} {finding['id']}{tried}")
        for action in finding["fix"]["actions"]:
            words = (action[key] for key in ("kind", "subject", "value") if key in action)
            lines.append("  " + " ".join(words).rstrip())
    return lines
