"""`meowcade devices`."""

import typer

from meowcade.commands.board_options import Ports


def devices(port: Ports = None) -> None:
    """List the attached boards, their interpreters and their Meowcade versions."""
    from concurrent.futures import ThreadPoolExecutor

    from meowcade.devices.drives import bootloaders
    from meowcade.devices.ports import NO_BOARD, choose_ports
    from meowcade.devices.survey import look_at

    waiting = [] if port else bootloaders()
    ports = choose_ports(port or [], everything=not port, others=1)
    if not ports and not waiting:
        typer.echo(NO_BOARD)
        return
    with ThreadPoolExecutor(len(ports) or 1) as pool:
        sightings = list(pool.map(look_at, ports))
    rows = [
        (seen.port, seen.identity.model.title, seen.identity.unique_id, seen.identity.interpreter, seen.firmware)
        for seen in sightings
        if seen.identity
    ]
    if rows:
        rows.insert(0, ("Port", "Board", "Unique ID", "Interpreter", "Meowcade"))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())
    for bootloader in waiting:
        typer.echo(bootloader.advice)
    problems = [seen.problem for seen in sightings if seen.problem]
    for problem in problems:
        typer.echo(problem, err=True)
    if problems:
        raise typer.Exit(1)
